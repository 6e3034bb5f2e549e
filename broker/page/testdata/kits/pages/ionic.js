import '@ionic/core/css/core.css';
import { initialize } from '@ionic/core/components';
import { defineCustomElement as defineSelect } from '@ionic/core/components/ion-select.js';
import { defineCustomElement as defineOption } from '@ionic/core/components/ion-select-option.js';

initialize();
defineSelect();
defineOption();
const options = ['Apple', 'Banana', 'Cherry'].map((name) => `<ion-select-option>${name}</ion-select-option>`).join('');
document.getElementById('root').innerHTML = `
  <ion-select id="fruit" label="Fruit" value="Apple">${options}</ion-select>
  <ion-select id="basket" label="Basket" multiple>${options}</ion-select>
  <ion-select id="snack" label="Snack" interface="popover">${options}</ion-select>
  <ion-select id="juice" label="Juice" interface="action-sheet">${options}</ion-select>
  <button>Send</button>`;
