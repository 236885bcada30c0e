// Runs before the page is drawn, so that it never flashes in the wrong theme.
{
  const root = document.documentElement;
  const prefersDark = matchMedia("(prefers-color-scheme: dark)");
  const STORAGE_KEY = "linreg-lesson-theme";
  /** @type {string | null} */
  let selectedTheme = null;
  const applyTheme = () =>
    root.setAttribute("theme", selectedTheme ?? (prefersDark.matches ? "dark" : "light"));

  try {
    selectedTheme = localStorage.getItem(STORAGE_KEY);
  } catch {
    // With storage blocked, a choice lasts for one page.
  }
  applyTheme();
  prefersDark.addEventListener("change", applyTheme);
  addEventListener("beforeprint", () => root.setAttribute("theme", "light"));
  addEventListener("afterprint", applyTheme);
  addEventListener("switch-theme", () => {
    selectedTheme = root.getAttribute("theme") === "dark" ? "light" : "dark";
    applyTheme();
    try {
      localStorage.setItem(STORAGE_KEY, selectedTheme);
    } catch {
      // As above.
    }
  });
  // Browsers do not load modules from file: URLs, so the page is static there.
  if (location.protocol !== "file:") root.classList.add("has-scripts");
}
