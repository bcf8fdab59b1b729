import { KEYS } from "../keys.ts";
import { Dialog } from "../parts/dialog.tsx";

export const KeyHelp = () => (
  <Dialog title="Keys">
    <dl class="facts">
      {KEYS.map(([keys, effect]) => (
        <div key={keys}>
          <dt>
            <kbd>{keys}</kbd>
          </dt>
          <dd>{effect}</dd>
        </div>
      ))}
    </dl>
  </Dialog>
);
