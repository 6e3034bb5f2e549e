import * as Dialog from '@radix-ui/react-dialog';
import * as Menu from '@radix-ui/react-dropdown-menu';
import * as Select from '@radix-ui/react-select';
import * as Slider from '@radix-ui/react-slider';
import * as Switch from '@radix-ui/react-switch';
import * as Tabs from '@radix-ui/react-tabs';
import { useState } from 'react';
import { createRoot } from 'react-dom/client';

const panel = { background: '#fff', border: '1px solid', padding: 8 };

function Rename({ name, onRename }) {
  return (
    <Dialog.Root>
      <Dialog.Trigger>Rename</Dialog.Trigger>
      <Dialog.Portal>
        <Dialog.Overlay style={{ position: 'fixed', inset: 0, background: '#0005' }} />
        <Dialog.Content style={{ ...panel, position: 'fixed', top: '30%', left: '30%' }}>
          <Dialog.Title>Rename the project</Dialog.Title>
          <Dialog.Description>Names are in capitals.</Dialog.Description>
          <input aria-label="Name" value={name} onChange={(event) => onRename(event.target.value.toUpperCase())} />
          <Dialog.Close>Save</Dialog.Close>
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  );
}

function Settings() {
  const [settings, setSettings] = useState({ name: '', fruit: '', dark: false, volume: 5, shared: '' });
  const set = (key) => (value) => setSettings((old) => ({ ...old, [key]: value }));
  window.result = settings;
  return (
    <Tabs.Root defaultValue="general">
      <Tabs.List>
        <Tabs.Trigger value="general">General</Tabs.Trigger>
        <Tabs.Trigger value="advanced">Advanced</Tabs.Trigger>
      </Tabs.List>
      <Tabs.Content value="general">
        <Select.Root value={settings.fruit} onValueChange={set('fruit')}>
          <Select.Trigger aria-label="Fruit">
            <Select.Value placeholder="Choose" />
          </Select.Trigger>
          <Select.Portal>
            <Select.Content style={panel}>
              <Select.Viewport>
                {['Apple', 'Banana', 'Cherry'].map((fruit) => (
                  <Select.Item key={fruit} value={fruit}>
                    <Select.ItemText>{fruit}</Select.ItemText>
                  </Select.Item>
                ))}
              </Select.Viewport>
            </Select.Content>
          </Select.Portal>
        </Select.Root>
        <Menu.Root>
          <Menu.Trigger>Actions</Menu.Trigger>
          <Menu.Portal>
            <Menu.Content style={panel}>
              <Menu.Item>Archive</Menu.Item>
              <Menu.Sub>
                <Menu.SubTrigger>Share</Menu.SubTrigger>
                <Menu.Portal>
                  <Menu.SubContent style={panel}>
                    <Menu.Item onSelect={() => set('shared')('mail')}>By mail</Menu.Item>
                  </Menu.SubContent>
                </Menu.Portal>
              </Menu.Sub>
            </Menu.Content>
          </Menu.Portal>
        </Menu.Root>
        <Rename name={settings.name} onRename={set('name')} />
      </Tabs.Content>
      <Tabs.Content value="advanced">
        <label htmlFor="dark">Dark mode</label>
        <Switch.Root
          id="dark"
          checked={settings.dark}
          onCheckedChange={set('dark')}
          style={{ width: 40, height: 20 }}
        />
        <Slider.Root
          value={[settings.volume]}
          max={10}
          onValueChange={([value]) => set('volume')(value)}
          style={{ position: 'relative', display: 'flex', width: 200, height: 20 }}
        >
          <Slider.Thumb aria-label="Volume" style={{ ...panel, display: 'block' }} />
        </Slider.Root>
      </Tabs.Content>
    </Tabs.Root>
  );
}

createRoot(document.getElementById('root')).render(<Settings />);
