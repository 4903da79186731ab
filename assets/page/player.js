// Playback controls. They replace the native controls, which overlay the picture and its captions.
const SEEK_STEP_SECONDS = 5;
const SEEK_DIRECTION_BY_KEY = { ArrowLeft: -1, ArrowRight: 1 };
const PLAYBACK_RATES = [0.5, 0.75, 1, 1.25, 1.5, 2];
const SPACE_CONSUMER_SELECTOR = "button, select, summary, textarea, input:not([type=range])";

const video = document.querySelector("video");
const [player, playButton, elapsedTime, totalTime, seekBar, speedMenu, muteButton, errorMessage] = [
  "player", "play-button", "elapsed-time", "total-time", "seek-bar", "speed-menu", "mute-button", "video-error",
].map((id) => document.getElementById(id));

video.controls = false;
player.classList.add("scripted");

function renderError() {
  errorMessage.hidden = !video.error;
  playButton.parentElement.inert = Boolean(video.error);
}
video.addEventListener("error", renderError);
renderError();

function startPlayback() {
  player.scrollIntoView({ block: "nearest" });
  video.play().catch(renderError);
}

const togglePlayback = () => (video.paused ? startPlayback() : video.pause());
const formatClockTime = (seconds) => `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;

function addVideoListener(eventTypes, listener) {
  for (const eventType of eventTypes) video.addEventListener(eventType, listener);
}

function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

function renderControls() {
  player.classList.toggle("playing", !video.paused);
  playButton.ariaLabel = video.paused ? playButton.dataset.playLabel : playButton.dataset.pauseLabel;
  if (Number.isFinite(video.duration)) seekBar.max = video.duration;
  seekBar.value = video.currentTime;
  setText(elapsedTime, formatClockTime(video.currentTime));
  setText(totalTime, ` / ${formatClockTime(seekBar.max)}`);
  seekBar.ariaValueText = elapsedTime.textContent + totalTime.textContent;
}
addVideoListener(["play", "pause", "seeking", "timeupdate", "durationchange"], renderControls);
renderControls();

playButton.addEventListener("click", togglePlayback);
video.addEventListener("click", () => video.controls || togglePlayback());
seekBar.addEventListener("input", () => (video.currentTime = seekBar.valueAsNumber));

speedMenu.append(...PLAYBACK_RATES.map((rate) => new Option(`${rate.toLocaleString()}×`, rate, rate === 1, rate === 1)));
speedMenu.addEventListener("change", () => (video.playbackRate = Number(speedMenu.value)));

muteButton?.addEventListener("click", () => (video.muted = !video.muted));
video.addEventListener("volumechange", () => muteButton?.setAttribute("aria-pressed", video.muted));

// After a pointer click, Space must toggle playback and not activate the clicked button again.
player.addEventListener("click", (event) => {
  if (event.detail > 0 && event.target.closest("button, video")) playButton.focus({ preventScroll: true });
});

const hasModifierKey = (event) => event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;

player.addEventListener("keydown", (event) => {
  const direction = SEEK_DIRECTION_BY_KEY[event.key];
  if (!direction || hasModifierKey(event) || event.target.matches("select, video")) return;
  event.preventDefault();
  video.currentTime += direction * SEEK_STEP_SECONDS;
});

function isVideoCentreInViewport() {
  const { top, height } = video.getBoundingClientRect();
  return 0 < top + height / 2 && top + height / 2 < innerHeight;
}

// Space toggles playback while the video is in the viewport, and scrolls the page otherwise.
document.addEventListener("keydown", (event) => {
  if (event.key !== " " || event.defaultPrevented || hasModifierKey(event) || video.error) return;
  if (event.target.matches(`${SPACE_CONSUMER_SELECTOR}, video[controls]`) || !isVideoCentreInViewport()) return;
  event.preventDefault();
  if (!event.repeat) togglePlayback();
});
