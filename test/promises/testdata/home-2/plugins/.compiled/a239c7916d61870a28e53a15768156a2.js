(function(module, exports, require) {"use strict";
var __defProp = Object.defineProperty;
var __getOwnPropDesc = Object.getOwnPropertyDescriptor;
var __getOwnPropNames = Object.getOwnPropertyNames;
var __hasOwnProp = Object.prototype.hasOwnProperty;
var __export = (target, all) => {
  for (var name in all)
    __defProp(target, name, { get: all[name], enumerable: true });
};
var __copyProps = (to, from, except, desc) => {
  if (from && typeof from === "object" || typeof from === "function") {
    for (let key of __getOwnPropNames(from))
      if (!__hasOwnProp.call(to, key) && key !== except)
        __defProp(to, key, { get: () => from[key], enumerable: !(desc = __getOwnPropDesc(from, key)) || desc.enumerable });
  }
  return to;
};
var __toCommonJS = (mod) => __copyProps(__defProp({}, "__esModule", { value: true }), mod);

// index.ts
var index_exports = {};
__export(index_exports, {
  default: () => index_default
});
module.exports = __toCommonJS(index_exports);
var import_zod = require("zod");
function index_default(api) {
  api.createSite({ name: "reviews", url: "https://reviews.example", pace: { calls: 1, writes: 1, afterBlock: 1e3 } }).command("post", {
    description: "Post a review.",
    parameters: import_zod.z.object({ text: import_zod.z.string() }),
    handler: ({ text }, ctx) => ctx.writeOnce({
      what: "the review",
      key: text,
      async send() {
        const count = Number(await ctx.storage.get("count") ?? 0) + 1;
        await ctx.storage.set("count", count);
        return "review" + count;
      }
    })
  });
}
})
//# sourceMappingURL=data:application/json;base64,ewogICJ2ZXJzaW9uIjogMywKICAic291cmNlcyI6IFsiaW5kZXgudHMiXSwKICAibWFwcGluZ3MiOiAiOzs7Ozs7Ozs7Ozs7Ozs7Ozs7OztBQUFBO0FBQUE7QUFBQTtBQUFBO0FBQUE7QUFDQSxpQkFBa0I7QUFFSCxTQUFSLGNBQWtCLEtBQVU7QUFDakMsTUFBSSxXQUFXLEVBQUUsTUFBTSxXQUFXLEtBQUssMkJBQTJCLE1BQU0sRUFBRSxPQUFPLEdBQUcsUUFBUSxHQUFHLFlBQVksSUFBSyxFQUFFLENBQUMsRUFBRSxRQUFRLFFBQVE7QUFBQSxJQUNuSSxhQUFhO0FBQUEsSUFDYixZQUFZLGFBQUUsT0FBTyxFQUFFLE1BQU0sYUFBRSxPQUFPLEVBQUUsQ0FBQztBQUFBLElBQ3pDLFNBQVMsQ0FBQyxFQUFFLEtBQUssR0FBRyxRQUFRLElBQUksVUFBVTtBQUFBLE1BQ3hDLE1BQU07QUFBQSxNQUFjLEtBQUs7QUFBQSxNQUN6QixNQUFNLE9BQU87QUFDWCxjQUFNLFFBQVEsT0FBTyxNQUFNLElBQUksUUFBUSxJQUFJLE9BQU8sS0FBSyxDQUFDLElBQUk7QUFDNUQsY0FBTSxJQUFJLFFBQVEsSUFBSSxTQUFTLEtBQUs7QUFDcEMsZUFBTyxXQUFXO0FBQUEsTUFDcEI7QUFBQSxJQUNGLENBQUM7QUFBQSxFQUNILENBQUM7QUFDSDsiLAogICJuYW1lcyI6IFtdCn0K
