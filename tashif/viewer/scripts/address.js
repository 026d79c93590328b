// Every view has an address: #VIEW?KEY=VALUE&...

export function currentAddress() {
  const [view, ...query] = location.hash.slice(1).split("?");
  return { view, params: Object.fromEntries(new URLSearchParams(query.join("?"))) };
}

export function address(view, params = {}) {
  const given = Object.entries(params).filter(([, value]) => value != null && value !== "");
  return `#${view}${given.length ? "?" : ""}${new URLSearchParams(given)}`;
}

/** Records a change within the view, without drawing it again or adding to the history. */
export function amendAddress(changes) {
  const { view, params } = currentAddress();
  history.replaceState(null, "", address(view, { ...params, ...changes }));
  return currentAddress().params;
}
