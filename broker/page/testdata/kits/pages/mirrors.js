// Widgets that hide a native select and draw their own.
import 'choices.js/public/assets/styles/choices.css';
import 'select2/dist/css/select2.css';
import 'tom-select/dist/css/tom-select.css';
import Choices from 'choices.js';
import $ from 'jquery';
import select2 from 'select2';
import TomSelect from 'tom-select';

select2(window, $);
const widgets = {
  choices: (select) => new Choices(select),
  select2: (select) => $(select).select2(),
  tom: (select) => new TomSelect(select),
};
const options = '<option value="a">Apple<option value="b">Banana<option value="c">Cherry<option value="p">Pineapple';
const field = (id, more) =>
  `<div><label for="${id}">${id}</label><select id="${id}" name="${id}" style="width:300px" ${more}>${options}</select></div>`;
const fields = Object.keys(widgets).map((name) => field(name, '') + field(`${name}-many`, 'multiple'));
document.getElementById('root').innerHTML = `<form style="width:400px">${fields.join('')}<button>Send</button></form>`;
for (const select of document.querySelectorAll('select')) widgets[select.id.split('-')[0]](select);
