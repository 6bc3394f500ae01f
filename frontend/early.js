// Lets a reply be typed while the wasm loads. The page takes these keys over when it starts.

/** @type {KeyboardEvent[]} */
const earlyKeys = [];
Object.assign(window, { earlyKeys });
window.onkeydown = (key) => void earlyKeys.push(key);

function focusEarlyBox() {
  const box = document.querySelector(".early textarea");
  if (box instanceof HTMLElement) box.focus();
}

if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", focusEarlyBox);
else focusEarlyBox();
