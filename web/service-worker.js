// Keeps one whole version of the static site, so that it works offline and never mixes two.
// `build-site` puts VERSION, the name of the version's folder, and its FILES in front of this.

const PREFIX = `ninefold ${registration.scope} `;
const NAME = PREFIX + VERSION;

async function keep() {
  const cache = await caches.open(NAME);
  // It takes all of the files or none, and a version that is not whole is never used.
  await cache.addAll(FILES.map((file) => `${VERSION}/${file}`));
  await skipWaiting();
}

async function takeOver() {
  const earlier = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== NAME);
  // A tab that is open may still ask for files of the version before.
  await Promise.all(earlier.slice(0, -1).map((name) => caches.delete(name)));
  await clients.claim();
}

async function respond(request) {
  const path = request.url.slice(registration.scope.length).split(/[?#]/)[0];
  const isPage = request.mode === "navigate" && ["", "index.html"].includes(path);
  const kept = await caches.match(isPage ? `${VERSION}/index.html` : request, { ignoreVary: true });
  // A host may have redirected the request for the page, and a browser refuses to open such a response.
  return kept ? new Response(kept.body, kept) : fetch(request);
}

addEventListener("install", (event) => event.waitUntil(keep()));
addEventListener("activate", (event) => event.waitUntil(takeOver()));
addEventListener("fetch", (event) => event.respondWith(respond(event.request)));
