/** The entry point: renders the current screen whenever the store changes. */

import { renderBanners } from "./banners.js";
import { getElement } from "./dom.js";
import { renderExportDialog } from "./export_dialog.js";
import { renderHeader } from "./header.js";
import { renderPreview } from "./preview.js";
import { renderSentenceEditor } from "./sentence_editor.js";
import { renderSettingsPanel } from "./settings_panel.js";
import { loadSources, renderStartScreen } from "./start_screen.js";
import { store, subscribe } from "./store.js";
import { renderStoryPanel } from "./story_panel.js";
import { pollServer } from "./sync.js";
import { renderTableScreen } from "./table_screen.js";
import { renderTimeline } from "./timeline.js";

/** `renderPreview` is first, so that the still is the first request after a change. */
const SCREEN_RENDERERS = {
  start: [renderStartScreen],
  table: [renderTableScreen],
  film: [
    renderPreview,
    renderSentenceEditor,
    renderSettingsPanel,
    renderStoryPanel,
    renderTimeline,
  ],
};

/** A screen's heading, or on the film screen the first field of the selected tab. */
const INITIAL_FOCUS_SELECTOR = "h2[tabindex], [role=tabpanel]:not([hidden]) input";

let visibleScreen = null;

function switchScreen(screen) {
  for (const name of Object.keys(SCREEN_RENDERERS))
    getElement(`${name}-screen`).hidden = name !== screen;

  if (!visibleScreen || screen === "start") loadSources();
  visibleScreen = screen;
}

subscribe(() => {
  const previousScreen = visibleScreen;
  if (store.screen !== previousScreen) switchScreen(store.screen);
  for (const render of SCREEN_RENDERERS[store.screen] ?? []) render();
  if (previousScreen && store.screen !== previousScreen) {
    getElement(`${store.screen}-screen`).querySelector(INITIAL_FOCUS_SELECTOR).focus();
  }
  renderHeader();
  renderBanners();
  renderExportDialog();
});

addEventListener("beforeunload", (event) => {
  if (store.drafts.size) event.preventDefault();
});

renderHeader();
pollServer();
