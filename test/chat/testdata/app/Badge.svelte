<script>const { count } = $props();</script>

<h2>Count {count}</h2>
