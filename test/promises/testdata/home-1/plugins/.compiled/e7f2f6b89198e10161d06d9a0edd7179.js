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
var import_deckhand = require("deckhand");
function index_default(api) {
  api.createSite({ name: "counter", url: "https://counter.example" }).command("next", {
    description: "Count on.",
    async handler(_, { storage }) {
      const count = Number(await storage.get("count") ?? 0) + 1;
      await storage.set("count", count);
      return (0, import_deckhand.ok)({ count });
    }
  });
}
})
//# sourceMappingURL=data:application/json;base64,ewogICJ2ZXJzaW9uIjogMywKICAic291cmNlcyI6IFsiaW5kZXgudHMiXSwKICAibWFwcGluZ3MiOiAiOzs7Ozs7Ozs7Ozs7Ozs7Ozs7OztBQUFBO0FBQUE7QUFBQTtBQUFBO0FBQUE7QUFBQSxzQkFBNkI7QUFFZCxTQUFSLGNBQWtCLEtBQVU7QUFDakMsTUFBSSxXQUFXLEVBQUUsTUFBTSxXQUFXLEtBQUssMEJBQTBCLENBQUMsRUFBRSxRQUFRLFFBQVE7QUFBQSxJQUNsRixhQUFhO0FBQUEsSUFDYixNQUFNLFFBQVEsR0FBRyxFQUFFLFFBQVEsR0FBRztBQUM1QixZQUFNLFFBQVEsT0FBTyxNQUFNLFFBQVEsSUFBSSxPQUFPLEtBQUssQ0FBQyxJQUFJO0FBQ3hELFlBQU0sUUFBUSxJQUFJLFNBQVMsS0FBSztBQUNoQyxpQkFBTyxvQkFBRyxFQUFFLE1BQU0sQ0FBQztBQUFBLElBQ3JCO0FBQUEsRUFDRixDQUFDO0FBQ0g7IiwKICAibmFtZXMiOiBbXQp9Cg==
