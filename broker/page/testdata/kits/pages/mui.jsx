import Accordion from '@mui/material/Accordion';
import AccordionDetails from '@mui/material/AccordionDetails';
import AccordionSummary from '@mui/material/AccordionSummary';
import Autocomplete from '@mui/material/Autocomplete';
import Button from '@mui/material/Button';
import Checkbox from '@mui/material/Checkbox';
import Dialog from '@mui/material/Dialog';
import DialogActions from '@mui/material/DialogActions';
import DialogTitle from '@mui/material/DialogTitle';
import FormControlLabel from '@mui/material/FormControlLabel';
import MenuItem from '@mui/material/MenuItem';
import Pagination from '@mui/material/Pagination';
import Radio from '@mui/material/Radio';
import RadioGroup from '@mui/material/RadioGroup';
import Rating from '@mui/material/Rating';
import Slider from '@mui/material/Slider';
import Switch from '@mui/material/Switch';
import TextField from '@mui/material/TextField';
import { useState } from 'react';
import { createRoot } from 'react-dom/client';

function Order() {
  const [order, setOrder] = useState({
    name: '',
    note: '',
    size: '',
    city: null,
    gift: false,
    news: false,
    pay: 'Card',
    tip: 10,
    stars: 0,
  });
  const [asking, setAsking] = useState(false);
  const set = (key, value) => setOrder((old) => ({ ...old, [key]: value }));
  const text = (key) => ({ value: order[key], onChange: (event) => set(key, event.target.value) });
  const other = (key) => ({ onChange: (_, value) => set(key, value) });
  return (
    <form style={{ display: 'grid', gap: 12, width: 400 }}>
      <TextField label="Name" required {...text('name')} />
      <TextField label="Note" multiline {...text('note')} />
      <TextField label="Size" select {...text('size')}>
        <MenuItem value="s">Small</MenuItem>
        <MenuItem value="l">Large</MenuItem>
      </TextField>
      <Autocomplete
        options={['Lima', 'Lisbon', 'Oslo']}
        value={order.city}
        {...other('city')}
        renderInput={(input) => <TextField {...input} label="City" />}
      />
      <FormControlLabel label="Gift wrap" control={<Checkbox checked={order.gift} {...other('gift')} />} />
      <FormControlLabel label="Newsletter" control={<Switch checked={order.news} {...other('news')} />} />
      <RadioGroup row {...text('pay')}>
        <FormControlLabel value="Card" label="Card" control={<Radio />} />
        <FormControlLabel value="Cash" label="Cash" control={<Radio />} />
      </RadioGroup>
      <Slider aria-label="Tip" value={order.tip} {...other('tip')} />
      <Rating value={order.stars} {...other('stars')} />
      <Accordion>
        <AccordionSummary>More</AccordionSummary>
        <AccordionDetails>
          <Button onClick={() => setAsking(true)}>Place order</Button>
        </AccordionDetails>
      </Accordion>
      <Dialog open={asking}>
        <DialogTitle>Are you sure?</DialogTitle>
        <DialogActions>
          <Button onClick={() => setAsking(false)}>Back</Button>
          <Button onClick={() => Object.assign(window, { result: order })}>Confirm</Button>
        </DialogActions>
      </Dialog>
    </form>
  );
}

function Orders() {
  const [page, setPage] = useState(1);
  return (
    <>
      <table>
        <tbody>
          <tr>
            <td>Order {page}</td>
          </tr>
        </tbody>
      </table>
      <Pagination count={3} page={page} onChange={(_, value) => setPage(value)} />
    </>
  );
}

createRoot(document.getElementById('root')).render(
  <>
    <Order />
    <Orders />
  </>,
);
