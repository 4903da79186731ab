// Chapter and transcript links, `#t=SECONDS` URL fragments, and the session history.
// Keeps a seek inside the beat's first frame, whichever way the browser rounds.
const SEEK_OFFSET_SECONDS = 0.004;
const DOUBLE_CLICK_INTERVAL_MS = 500;
// Safari throws after 100 history updates in 10 seconds, which a drag of the seek bar would exceed.
const FRAGMENT_DEBOUNCE_MS = 150;

const linkLists = ["nav", "#transcript"].map((selector) => [...document.querySelectorAll(`${selector} a[data-start]`)]);
const seekLinks = linkLists.flat();

const formatTimeFragment = (seconds) => `#t=${Number(seconds.toFixed(3))}`;

/** Returns the time in seconds of a fragment such as `#t=83.5` or `#t=1:23`, or null for any other. */
function parseTimeFragment(fragment) {
  const match = /^#t=(?:(\d{1,4}):)?(\d{1,6}(?:\.\d+)?)$/.exec(fragment);
  return match && 60 * Number(match[1] ?? 0) + Number(match[2]);
}

function seekToFragment(fragment) {
  const seconds = parseTimeFragment(fragment);
  if (seconds === null) return;
  video.currentTime = seconds + SEEK_OFFSET_SECONDS;
  player.scrollIntoView({ block: "nearest" });
}

// After a scroll, the second click of a double click would activate whatever is now under the pointer.
function suspendPointerEvents() {
  document.body.classList.add("ignores-pointer");
  setTimeout(() => document.body.classList.remove("ignores-pointer"), DOUBLE_CLICK_INTERVAL_MS);
}

function playFromLink(link) {
  const previousScrollY = scrollY;
  // The browser stores the scroll position with the previous history entry, and Back restores it.
  if (link.closest("#transcript")) {
    history.replaceState({ linkIndex: seekLinks.indexOf(link) }, "");
    history.pushState(null, "", link.hash);
  } else {
    history.replaceState(null, "", link.hash);
  }
  seekToFragment(link.hash);
  startPlayback();
  playButton.focus({ preventScroll: true });
  if (scrollY !== previousScrollY) suspendPointerEvents();
}

for (const link of seekLinks) {
  // The static href opens the video file, for a browser without JavaScript.
  link.href = formatTimeFragment(Number(link.dataset.start));
  link.addEventListener("click", (event) => {
    if (hasModifierKey(event)) return;
    event.preventDefault();
    playFromLink(link);
  });
}

// This event also fires when the user edits the fragment, with a null state.
addEventListener("popstate", ({ state }) => {
  const originLink = seekLinks[state?.linkIndex];
  if (!originLink) return seekToFragment(location.hash);
  video.pause();
  originLink.focus({ preventScroll: true });
});
seekToFragment(location.hash);

let fragmentTimer;
addVideoListener(["pause", "seeked"], () => {
  clearTimeout(fragmentTimer);
  fragmentTimer = setTimeout(() => {
    if (!video.paused || !isVideoCentreInViewport()) return;
    const seconds = video.ended ? 0 : Math.max(0, video.currentTime - SEEK_OFFSET_SECONDS);
    history.replaceState(history.state, "", formatTimeFragment(seconds));
  }, FRAGMENT_DEBOUNCE_MS);
});

addVideoListener(["seeking", "timeupdate"], () => {
  for (const links of linkLists) {
    const currentLink = links.findLast((link) => Number(link.dataset.start) <= video.currentTime);
    for (const link of links) link.ariaCurrent = link === currentLink ? "true" : null;
  }
});
