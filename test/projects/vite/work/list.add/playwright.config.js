const port = process.env.FOREMAN_PORT ?? 5173;
const url = `http://127.0.0.1:${port}`;

export default {
  testDir: "e2e",
  expect: { timeout: 3000 },
  use: {
    baseURL: url,
    screenshot: "on",
    viewport: { width: 480, height: 240 },
    launchOptions: { executablePath: process.env.CHROMIUM, args: ["--disable-gpu", "--disable-quic"] },
  },
  webServer: {
    command: `npx vite --host 127.0.0.1 --port ${port} --strictPort`,
    url,
    reuseExistingServer: !process.env.CI,
  },
};
