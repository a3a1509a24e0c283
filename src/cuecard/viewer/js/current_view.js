// The view that the address names.
import { here } from "./address.js";
import { VIEWS } from "./views.js";

export const currentView = () => (Object.hasOwn(VIEWS, here().view) ? VIEWS[here().view] : VIEWS.overview);
