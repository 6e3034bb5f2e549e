const form = /** @type {HTMLFormElement} */ (document.querySelector('form'));
const output = /** @type {HTMLOutputElement} */ (document.querySelector('output'));

form.addEventListener('submit', async (event) => {
  event.preventDefault();
  const booking = Object.fromEntries(new FormData(form));
  const response = await fetch('book', { method: 'POST', body: JSON.stringify(booking) });
  output.value = response.ok
    ? `Booked: the ${booking.room} for ${booking.people} people.`
    : 'The room could not be booked.';
});
