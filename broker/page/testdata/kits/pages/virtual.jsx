import { useVirtualizer } from '@tanstack/react-virtual';
import { useRef } from 'react';
import { createRoot } from 'react-dom/client';

function People() {
  const pane = useRef(null);
  const list = useVirtualizer({ count: 10_000, estimateSize: () => 30, getScrollElement: () => pane.current });
  return (
    <section ref={pane} aria-label="People" style={{ height: 300, overflow: 'auto' }}>
      <div style={{ height: list.getTotalSize(), position: 'relative' }}>
        {list.getVirtualItems().map(({ index, start }) => (
          // The key reuses a row's elements for other people, as many lists do.
          <div key={index % 20} style={{ position: 'absolute', height: 30, transform: `translateY(${start}px)` }}>
            Person {index}{' '}
            <button type="button" onClick={() => Object.assign(window, { result: index })}>
              Invite
            </button>
          </div>
        ))}
      </div>
    </section>
  );
}

createRoot(document.getElementById('root')).render(<People />);
