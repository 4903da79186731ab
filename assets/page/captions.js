// The caption below the video, and a text track for native fullscreen players.
const caption = document.getElementById("caption");
const cues = JSON.parse(document.getElementById("cues").textContent);

function renderCaption() {
  const time = video.currentTime;
  setText(caption, cues.findLast((cue) => cue.start <= time && time <= cue.end)?.text ?? "");
}

// `timeupdate` fires only about four times a second, which would delay a cue by up to 250 ms.
let captionFrameRequest;
function renderCaptionEachFrame() {
  cancelAnimationFrame(captionFrameRequest);
  renderCaption();
  if (!video.paused) captionFrameRequest = requestAnimationFrame(renderCaptionEachFrame);
}
addVideoListener(["play", "seeking", "timeupdate"], renderCaptionEachFrame);

// Browsers block <track> on file:// URLs.
function createCaptionTrack() {
  const track = video.addTextTrack("captions", video.dataset.captionsLabel, document.documentElement.lang);
  for (const { start, end, text } of cues) {
    track.addCue(new VTTCue(start, end, text.replaceAll("&", "&amp;").replaceAll("<", "&lt;")));
  }
  return track;
}

// A native fullscreen player does not crop burned-in captions, so a track would duplicate them.
const captionTrack = "burned" in video.dataset ? null : createCaptionTrack();

video.textTracks.addEventListener("change", () => {
  caption.classList.toggle("redundant", [...video.textTracks].some((track) => track.mode === "showing"));
});
