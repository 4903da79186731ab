// Fullscreen for the whole player, so that the caption and the controls stay below the picture.
const fullscreenButton = document.getElementById("fullscreen-button");

function toggleFullscreen() {
  if (document.fullscreenElement) document.exitFullscreen();
  else if (document.fullscreenEnabled) player.requestFullscreen();
  // Safari on iPhone has only the native fullscreen player.
  else if (video.webkitSupportsFullscreen) video.webkitEnterFullscreen();
}

// An <iframe> without allow="fullscreen" has neither.
fullscreenButton.hidden = !document.fullscreenEnabled && !video.webkitEnterFullscreen;
fullscreenButton.addEventListener("click", toggleFullscreen);
video.addEventListener("dblclick", () => video.controls || toggleFullscreen());

function setNativeCaptionsVisible(isVisible) {
  if (captionTrack) captionTrack.mode = isVisible ? "showing" : "hidden";
}

video.addEventListener("webkitbeginfullscreen", () => setNativeCaptionsVisible(true));
video.addEventListener("webkitendfullscreen", () => setNativeCaptionsVisible(false));
document.addEventListener("fullscreenchange", () => {
  fullscreenButton.ariaPressed = document.fullscreenElement === player;
  setNativeCaptionsVisible(document.fullscreenElement === video);
});
