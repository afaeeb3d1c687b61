// The browser's half of ThemeSwitch in ui/theme.py.
export function render({ model }) {
  const page = document.documentElement.dataset;
  const button = document.createElement("button");
  button.className = "button icon";
  button.title = button.ariaLabel = "Switch between light and dark";
  button.innerHTML = `<svg width="16" height="16" viewBox="0 0 16 16" aria-hidden="true">
    <circle cx="8" cy="8" r="6.5" fill="none" stroke="currentColor" stroke-width="1.4"/>
    <path d="M8 1.5a6.5 6.5 0 0 1 0 13z" fill="currentColor"/></svg>`;
  button.onclick = () => {
    model.dark = !model.dark;
    page.theme = model.dark ? "dark" : "light";
    try { localStorage.sbiDashTheme = page.theme; } catch {} // Storage may be switched off.
  };
  model.dark = page.theme === "dark";
  return button;
}
