import '@shoelace-style/shoelace/dist/themes/light.css';
import '@shoelace-style/shoelace/dist/shoelace.js';

document.getElementById('root').innerHTML = `<form style="display:grid;gap:8px;width:400px">
  <sl-input name="name" label="Name" clearable></sl-input>
  <sl-input name="password" label="Password" type="password" password-toggle></sl-input>
  <sl-textarea name="note" label="Note"></sl-textarea>
  <sl-select name="size" label="Size"><sl-option value="s">Small</sl-option><sl-option value="l">Large</sl-option></sl-select>
  <sl-checkbox name="gift" value="yes">Gift wrap</sl-checkbox>
  <sl-switch name="news" value="yes">Newsletter</sl-switch>
  <sl-radio-group name="pay" label="Payment" value="card"><sl-radio value="card">Card</sl-radio><sl-radio value="cash">Cash</sl-radio></sl-radio-group>
  <sl-range name="tip" label="Tip"></sl-range>
  <sl-tab-group>
    <sl-tab slot="nav" panel="one">Files</sl-tab><sl-tab slot="nav" panel="two">Finish</sl-tab>
    <sl-tab-panel name="one"><sl-tree><sl-tree-item>Folder<sl-tree-item>File</sl-tree-item></sl-tree-item></sl-tree><sl-details summary="Terms">None</sl-details></sl-tab-panel>
    <sl-tab-panel name="two"><sl-dropdown hoist><sl-button slot="trigger" caret>Actions</sl-button><sl-menu><sl-menu-item>Send</sl-menu-item></sl-menu></sl-dropdown></sl-tab-panel>
  </sl-tab-group>
  <sl-dialog label="Are you sure?"><sl-button slot="footer" type="submit">Confirm</sl-button></sl-dialog>
</form>`;

document.querySelector('sl-menu').addEventListener('sl-select', () => document.querySelector('sl-dialog').show());
document.querySelector('form').addEventListener('submit', (event) => {
  event.preventDefault();
  window.result = Object.fromEntries(new FormData(event.target));
});
