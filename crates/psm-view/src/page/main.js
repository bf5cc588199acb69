// Starts the page, and keeps it up with the server.

import { Connection } from "./connection.js";
import { offerDownloads } from "./downloads.js";
import { showRun, showTrouble } from "./notices.js";
import { ParamPanel } from "./params.js";
import { screenQuery } from "./screen.js";
import { isLive } from "./source.js";
import { Viewer } from "./viewer.js";

function start() {
  const connection = new Connection();
  const [panel, viewer] = [new ParamPanel(connection), new Viewer()];
  if (isLive) offerDownloads(connection, (format) => screenQuery(viewer, format));

  /** The number of the model that was asked for last. */
  let asked = 0;
  let isLoading = false;
  // A large model takes a while. The controls do not wait for it, and models that come meanwhile are skipped.
  const catchUp = async () => {
    if (isLoading) return;
    isLoading = true;
    for (let { status } = connection; status?.model && status.number !== asked; { status } = connection) {
      asked = status.number;
      await viewer.load(status.number, status.model).catch(showTrouble);
    }
    isLoading = false;
  };

  connection.follow((status) => {
    showRun(status, viewer.picture.model !== null);
    if (status) panel.draw(status.controls);
    else asked = 0;
    catchUp();
  });
}

start();
