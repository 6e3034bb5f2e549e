import 'codemirror/lib/codemirror.css';
import 'prosemirror-view/style/prosemirror.css';
import 'quill/dist/quill.snow.css';
import CodeMirror from 'codemirror';
import { baseKeymap } from 'prosemirror-commands';
import { keymap } from 'prosemirror-keymap';
import { schema } from 'prosemirror-schema-basic';
import { EditorState } from 'prosemirror-state';
import { EditorView } from 'prosemirror-view';
import Quill from 'quill';

const newHolder = () => document.getElementById('root').appendChild(document.createElement('div'));

window.quill = new Quill(newHolder(), { theme: 'snow', placeholder: 'Write a reply' });
window.quill.setText('An old draft');
window.prose = new EditorView(newHolder(), {
  state: EditorState.create({ schema, plugins: [keymap(baseKeymap)] }),
  attributes: { 'aria-label': 'Article', role: 'textbox' },
});
window.code = CodeMirror(newHolder(), { value: 'old();\nolder();', lineNumbers: true, screenReaderLabel: 'Script' });
