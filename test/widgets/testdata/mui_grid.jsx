import { DataGrid } from '@mui/x-data-grid';
import { createRoot } from 'react-dom/client';

const columns = Array.from({ length: 24 }, (_, c) => ({ field: `c${c}`, headerName: `C${c}`, width: 150 }));
const rows = Array.from({ length: 130 }, (_, id) => ({ id, ...Object.fromEntries(columns.map(({ field }, c) => [field, `${id}:${c}`])) }));

createRoot(document.getElementById('root')).render(<div style={{ height: 600 }}><DataGrid {...{ rows, columns }} checkboxSelection /></div>);
