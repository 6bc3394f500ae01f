// Runs at the end of the first response, so that a reply can be typed and sent while the wasm loads.
// The page takes these keys over when it starts.

/** @type {KeyboardEvent[]} */
const earlyKeys = [];
Object.assign(window, { earlyKeys });
window.onkeydown = (key) => void earlyKeys.push(key);

// A link works only once, so the window moves to an address that can be reloaded.
history.replaceState(null, "", document.body.dataset.address);

const earlyBox = document.querySelector("#bottom textarea");
if (earlyBox instanceof HTMLElement) earlyBox.focus();
