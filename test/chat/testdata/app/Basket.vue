<script setup>
import Frame from "./Frame.vue";
defineProps(["count"]);
</script>

<template><Frame><h2>Count {{ count }}</h2></Frame></template>
