// After TanStack's examples of virtualized columns and of infinite scrolling. It has no ARIA indices, and its rows differ in height.
import { flexRender, getCoreRowModel, useReactTable } from '@tanstack/react-table';
import { useVirtualizer } from '@tanstack/react-virtual';
import { useRef, useState } from 'react';
import { createRoot } from 'react-dom/client';

const columns = Array.from({ length: 24 }, (_, c) => ({ id: `c${c}`, header: `C${c}`, accessorFn: id => `${id}:${c}` }));
const upTo = length => Array.from({ length }, (_, id) => id);

function Table() {
  const pane = useRef(null), isLoading = useRef(false), [data, setData] = useState(upTo(50));
  const table = useReactTable({ data, columns, getCoreRowModel: getCoreRowModel() }), { rows } = table.getRowModel();
  const getScrollElement = () => pane.current;
  const down = useVirtualizer({ count: rows.length, estimateSize: () => 33, getScrollElement, overscan: 5 });
  const across = useVirtualizer({ count: columns.length, estimateSize: () => 150, getScrollElement, horizontal: true, overscan: 1 });
  const shown = across.getVirtualItems();
  const line = (Cell, content) => <>
    {shown[0]?.start > 0 && <Cell style={{ width: shown[0].start, padding: 0 }} />}
    {shown.map(({ index }) => <Cell key={index} style={{ width: 150, padding: 0 }}>{content(index)}</Cell>)}
    {shown.at(-1)?.end < across.getTotalSize() && <Cell style={{ width: across.getTotalSize() - shown.at(-1).end, padding: 0 }} />}
  </>;
  const loadMore = async ({ target }) => {
    if (target.scrollHeight - target.scrollTop - target.clientHeight > 100 || isLoading.current || data.length >= 130) return;
    isLoading.current = true;
    await fetch('/delay?ms=150');
    setData(upTo(Math.min(data.length + 50, 130)));
    isLoading.current = false;
  };
  return <div ref={pane} onScroll={loadMore} style={{ overflow: 'auto', position: 'relative', height: 600 }}>
    <table style={{ display: 'grid' }}>
      <thead style={{ display: 'grid', position: 'sticky', top: 0, zIndex: 1 }}>
        <tr style={{ display: 'flex' }}>{line('th', c => columns[c].header)}</tr>
      </thead>
      <tbody style={{ display: 'grid', height: down.getTotalSize(), position: 'relative' }}>
        {down.getVirtualItems().map(({ index, start }) => {
          const cells = rows[index].getVisibleCells();
          return <tr key={index} data-index={index} ref={down.measureElement}
            style={{ display: 'flex', position: 'absolute', transform: `translateY(${start}px)`, height: 24 + index % 3 * 15 }}>
            {line('td', c => flexRender(cells[c].column.columnDef.cell, cells[c].getContext()))}
          </tr>;
        })}
      </tbody>
    </table>
  </div>;
}

createRoot(document.getElementById('root')).render(<Table />);
