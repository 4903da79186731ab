/** The thumbnails by chapter, as a listbox with one tab stop, and the running length. */

import { getJson } from "./api.js";
import {
  announce,
  createButton,
  createElement,
  getElement,
  getOrCreate,
  reconcileChildren,
  renderIfChanged,
  setAttributes,
  setText,
} from "./dom.js";
import { formatDuration } from "./numbers.js";
import { togglePlayback } from "./preview.js";
import { getSelectedBeat, isEditable, listBeats, store, updateStore } from "./store.js";
import { setBeatIncluded } from "./sync.js";

const POLL_INTERVAL_MS = 600;

const listbox = getElement("beats");
const showAllCheckbox = getElement("show-all-beats");
const beatViews = new Map();
const chapterViews = new Map();
let polledRevision;
let scrolledBeatKey;

/** Poll until the timeline of `revision` is complete. Older thumbnails stay until replaced. */
async function pollTimeline(revision) {
  if (revision !== store.state.revision) return;
  const timeline = await getJson("timeline", { revision }).catch(() => null);
  if (revision !== store.state.revision) return;
  if (timeline) {
    const beats = { ...store.timeline.beats };
    for (const [key, entry] of Object.entries(timeline.beats)) {
      beats[key] = { ...entry, thumbnail: entry.thumbnail ?? beats[key]?.thumbnail };
    }
    const length =
      timeline.seconds === null ? {} : { seconds: timeline.seconds, timedRevision: revision };
    updateStore({ timeline: { ...store.timeline, ...length, beats } });
  }
  if (!timeline?.is_complete) setTimeout(pollTimeline, POLL_INTERVAL_MS, revision);
}

function listVisibleChapters() {
  const isVisible = (beat) =>
    showAllCheckbox.checked ||
    beat.is_included ||
    beat.is_in_cut ||
    beat.key === store.selectedBeatKey;
  return store.film.chapters
    .map((chapter) => ({ ...chapter, beats: chapter.beats.filter(isVisible) }))
    .filter(({ beats }) => beats.length);
}

async function toggleBeat(key) {
  const beat = listBeats().find((candidate) => candidate.key === key);
  if (!isEditable(beat)) return;
  const isIncluded = !beat.is_included;
  if (await setBeatIncluded(key, isIncluded))
    announce(isIncluded ? "The beat is in the film." : "The beat is left out.");
}

function createBeatView(key) {
  const text = createElement("span", { class: "thumbnail-text" });
  const image = createElement("img", { alt: "", loading: "lazy", draggable: false, hidden: "" });
  const time = createElement("span");
  const toggle = createElement("span", { class: "beat-toggle" });
  const element = createElement(
    "div",
    { class: "beat", role: "option", "data-key": key },
    createElement("span", { class: "thumbnail" }, text, image),
    createElement("span", { class: "beat-footer" }, toggle, time),
  );
  element.addEventListener("click", (event) => {
    updateStore({ selectedBeatKey: key });
    if (event.target === toggle) toggleBeat(key);
  });
  element.addEventListener("dblclick", (event) => event.target !== toggle && togglePlayback());
  return { element, text, image, time, toggle };
}

function renderBeat(beat) {
  const { element, text, image, time, toggle } = getOrCreate(beatViews, beat.key, () =>
    createBeatView(beat.key),
  );
  const { start, thumbnail } = store.timeline.beats[beat.key] ?? {};
  const isSelected = beat.key === store.selectedBeatKey;
  const startText = start == null ? "" : formatDuration(start);
  const timeText = beat.is_included ? startText : beat.is_in_cut ? "left out" : "not in this cut";
  setText(text, beat.text);
  setText(time, timeText);
  image.hidden = !thumbnail;
  toggle.hidden = !isEditable(beat);
  setAttributes(image, {
    src: thumbnail ? `api/thumbnail/${encodeURIComponent(thumbnail)}` : null,
  });
  setAttributes(toggle, { title: beat.is_included ? "Leave this beat out" : "Bring this beat in" });
  setAttributes(element, {
    "aria-selected": isSelected,
    "aria-label": `${beat.text} ${timeText}`,
    title: beat.text,
    tabindex: isSelected ? 0 : -1,
  });
  element.classList.toggle("is-excluded", !beat.is_included);
  return element;
}

function renderChapter({ name, title, beats }) {
  const { element, heading, row } = getOrCreate(chapterViews, name, () => {
    const view = {
      heading: createElement("span", { class: "chapter-title", "aria-hidden": true }),
      row: createElement("div", { class: "chapter-beats" }),
    };
    return {
      ...view,
      element: createElement("div", { class: "chapter", role: "group" }, view.heading, view.row),
    };
  });
  setText(heading, title);
  reconcileChildren(row, beats.map(renderBeat));
  return setAttributes(element, { "aria-label": title });
}

function selectChapter(name) {
  const { beats } = listVisibleChapters().find((chapter) => chapter.name === name);
  updateStore({ selectedBeatKey: beats[0].key });
  listbox.scrollLeft = chapterViews.get(name).element.offsetLeft;
}

const findSelectedChapterIndex = (chapters) =>
  chapters.findIndex(({ beats }) => beats.includes(getSelectedBeat()));

function renderHeader(chapters) {
  const { seconds, timedRevision } = store.timeline;
  const beatCount = listBeats().filter((beat) => beat.is_included).length;
  const isExact = timedRevision === store.state.revision;
  const lengthText =
    seconds == null ? "Timing…" : `${isExact ? "" : "about "}${formatDuration(seconds)}`;
  setText(
    getElement("running-length"),
    `${lengthText} · ${beatCount} ${beatCount === 1 ? "beat" : "beats"}`,
  );

  const links = getElement("chapter-links");
  // Page Up and Page Down in the listbox are the keyboard equivalent, so these are no tab stops.
  renderIfChanged(
    links,
    chapters.map(({ name }) => name),
    (names) =>
      names.map((name) =>
        createButton(name.replaceAll("_", " "), () => selectChapter(name), {
          class: "quiet",
          tabindex: -1,
        }),
      ),
  );
  const selectedIndex = findSelectedChapterIndex(chapters);
  [...links.children].forEach((link, index) =>
    setAttributes(link, { "aria-current": index === selectedIndex || null }),
  );
}

export function renderTimeline() {
  const { revision } = store.state;
  if (store.drawnRevision === revision && polledRevision !== revision) {
    polledRevision = revision;
    pollTimeline(revision);
  } else if (polledRevision !== revision) polledRevision = undefined;

  const hasFocus = listbox.contains(document.activeElement);
  const chapters = listVisibleChapters();

  reconcileChildren(listbox, chapters.map(renderChapter));
  renderHeader(chapters);

  const selectedElement = beatViews.get(store.selectedBeatKey)?.element;
  if (scrolledBeatKey === store.selectedBeatKey || !selectedElement) return;
  scrolledBeatKey = store.selectedBeatKey;
  if (hasFocus) selectedElement.focus({ preventScroll: true });
  const maxScroll = selectedElement.offsetLeft - selectedElement.offsetWidth / 2;
  const minScroll = maxScroll + 2 * selectedElement.offsetWidth - listbox.clientWidth;
  listbox.scrollLeft = Math.min(Math.max(listbox.scrollLeft, minScroll), maxScroll);
}

showAllCheckbox.addEventListener("change", () => {
  scrolledBeatKey = undefined;
  updateStore();
});

listbox.addEventListener("keydown", (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  const chapters = listVisibleChapters();
  const beats = chapters.flatMap((chapter) => chapter.beats);
  const beatIndex = beats.indexOf(getSelectedBeat());
  const chapterIndex = findSelectedChapterIndex(chapters);
  const targets = {
    ArrowLeft: beats[beatIndex - 1],
    ArrowRight: beats[beatIndex + 1],
    Home: beats[0],
    End: beats.at(-1),
    PageUp: chapters[chapterIndex - 1]?.beats[0],
    PageDown: chapters[chapterIndex + 1]?.beats[0],
  };
  if (event.key in targets)
    updateStore({ selectedBeatKey: targets[event.key]?.key ?? store.selectedBeatKey });
  else if (event.key === "Enter") togglePlayback();
  else if (event.key === " ") toggleBeat(store.selectedBeatKey);
  else return;
  event.preventDefault();
});

listbox.addEventListener(
  "wheel",
  (event) => {
    const isPageScrollable = document.documentElement.scrollHeight > innerHeight;
    if (!isPageScrollable && !event.deltaX) listbox.scrollLeft += event.deltaY;
  },
  { passive: true },
);
