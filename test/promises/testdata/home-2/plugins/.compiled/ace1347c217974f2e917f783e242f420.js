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
var import_deckhand2 = require("deckhand");
var import_zod = require("zod");

// helpers.ts
var import_deckhand = require("deckhand");
var SIGN_IN = "a person can sign in with `deckhand login http://shop.test --profile shop.plugin`";
function check(response) {
  const status = response.status(), place = new URL(response.url()).pathname;
  if (status === 401 || status === 403) throw new import_deckhand.CommandError("AUTH_REQUIRED", `${place} answered HTTP ${status}; ${SIGN_IN}`);
  if (!response.ok()) throw new import_deckhand.CommandError(status === 429 ? "RATE_LIMITED" : "PLATFORM_ERROR", `${place} answered HTTP ${status}`);
}
async function answerOf(response, schema) {
  check(response);
  if (/^\s*<[^]*type=["']?password/.test(await response.text())) {
    throw new import_deckhand.CommandError("AUTH_REQUIRED", `the site answered with a sign-in page; ${SIGN_IN}`);
  }
  const answer = await response.json();
  return schema.safeParse(answer).data ?? answer;
}

// index.ts
var searchResult = import_zod.z.object({ items: import_zod.z.array(import_zod.z.object({ id: import_zod.z.number().nullable(), title: import_zod.z.string() })) });
function index_default(api) {
  const site = api.createSite({ name: "shop", url: "http://shop.test", domains: [] });
  site.command("search", {
    description: "Search shop.test.",
    effect: "read",
    parameters: import_zod.z.object({ query: import_zod.z.string().min(1).describe('for the field "Search"; such as kettle') }),
    result: searchResult,
    examples: [{ cmd: "shop search kettle" }],
    async handler({ query }, { page }) {
      const response = await page.request.get("/api/items", { params: { q: query }, headers: { "X-Shop": "sample" } });
      return (0, import_deckhand2.ok)(await answerOf(response, searchResult));
    }
  });
}
})
//# sourceMappingURL=data:application/json;base64,ewogICJ2ZXJzaW9uIjogMywKICAic291cmNlcyI6IFsiaW5kZXgudHMiLCAiaGVscGVycy50cyJdLAogICJtYXBwaW5ncyI6ICI7Ozs7Ozs7Ozs7Ozs7Ozs7Ozs7O0FBQUE7QUFBQTtBQUFBO0FBQUE7QUFBQTtBQUFBLElBQUFBLG1CQUE2QjtBQUM3QixpQkFBa0I7OztBQ0NsQixzQkFBcUY7QUFHckYsSUFBTSxVQUFVO0FBRWhCLFNBQVMsTUFBTSxVQUFtQjtBQUNoQyxRQUFNLFNBQVMsU0FBUyxPQUFPLEdBQUcsUUFBUSxJQUFJLElBQUksU0FBUyxJQUFJLENBQUMsRUFBRTtBQUNsRSxNQUFJLFdBQVcsT0FBTyxXQUFXLElBQUssT0FBTSxJQUFJLDZCQUFhLGlCQUFpQixHQUFHLEtBQUssa0JBQWtCLE1BQU0sS0FBSyxPQUFPLEVBQUU7QUFDNUgsTUFBSSxDQUFDLFNBQVMsR0FBRyxFQUFHLE9BQU0sSUFBSSw2QkFBYSxXQUFXLE1BQU0saUJBQWlCLGtCQUFrQixHQUFHLEtBQUssa0JBQWtCLE1BQU0sRUFBRTtBQUNuSTtBQUdBLGVBQXNCLFNBQVMsVUFBeUQsUUFBbUI7QUFDekcsUUFBTSxRQUFRO0FBQ2QsTUFBSSw4QkFBOEIsS0FBSyxNQUFNLFNBQVMsS0FBSyxDQUFDLEdBQUc7QUFDN0QsVUFBTSxJQUFJLDZCQUFhLGlCQUFpQiwwQ0FBMEMsT0FBTyxFQUFFO0FBQUEsRUFDN0Y7QUFDQSxRQUFNLFNBQVMsTUFBTSxTQUFTLEtBQUs7QUFDbkMsU0FBTyxPQUFPLFVBQVUsTUFBTSxFQUFFLFFBQVE7QUFDMUM7OztBRGhCQSxJQUFNLGVBQWUsYUFBRSxPQUFPLEVBQUUsT0FBTyxhQUFFLE1BQU0sYUFBRSxPQUFPLEVBQUUsSUFBSSxhQUFFLE9BQU8sRUFBRSxTQUFTLEdBQUcsT0FBTyxhQUFFLE9BQU8sRUFBRSxDQUFDLENBQUMsRUFBRSxDQUFDO0FBRTdGLFNBQVIsY0FBa0IsS0FBVTtBQUNqQyxRQUFNLE9BQU8sSUFBSSxXQUFXLEVBQUUsTUFBTSxRQUFRLEtBQUssb0JBQW9CLFNBQVMsQ0FBQyxFQUFFLENBQUM7QUFFbEYsT0FBSyxRQUFRLFVBQVU7QUFBQSxJQUNyQixhQUFhO0FBQUEsSUFDYixRQUFRO0FBQUEsSUFDUixZQUFZLGFBQUUsT0FBTyxFQUFFLE9BQU8sYUFBRSxPQUFPLEVBQUUsSUFBSSxDQUFDLEVBQUUsU0FBUyx3Q0FBd0MsRUFBRSxDQUFDO0FBQUEsSUFDcEcsUUFBUTtBQUFBLElBQ1IsVUFBVSxDQUFDLEVBQUUsS0FBSyxxQkFBcUIsQ0FBQztBQUFBLElBQ3hDLE1BQU0sUUFBUSxFQUFFLE1BQU0sR0FBRyxFQUFFLEtBQUssR0FBRztBQUNqQyxZQUFNLFdBQVcsTUFBTSxLQUFLLFFBQVEsSUFBSSxjQUFjLEVBQUUsUUFBUSxFQUFFLEdBQUcsTUFBTSxHQUFHLFNBQVMsRUFBRSxVQUFVLFNBQVMsRUFBRSxDQUFDO0FBQy9HLGlCQUFPLHFCQUFHLE1BQU0sU0FBUyxVQUFVLFlBQVksQ0FBQztBQUFBLElBQ2xEO0FBQUEsRUFDRixDQUFDO0FBQ0g7IiwKICAibmFtZXMiOiBbImltcG9ydF9kZWNraGFuZCJdCn0K
