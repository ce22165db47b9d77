export function Price({ count }) {
  return <h2>Count {count}</h2>;
}
