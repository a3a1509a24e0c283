// What outlives a reload, and goes when the tab closes.
export const stored = (key) => JSON.parse(sessionStorage.getItem(key));
export const store = (key, value) => sessionStorage.setItem(key, JSON.stringify(value));
export const unstore = (key) => sessionStorage.removeItem(key);
