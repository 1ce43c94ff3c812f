// Swagger UI has its own class for the dark theme.
const root = document.documentElement;
const isDark = root.dataset.theme === "dark" || (root.dataset.theme !== "light" && matchMedia("(prefers-color-scheme: dark)").matches);
root.classList.toggle("dark-mode", isDark);
