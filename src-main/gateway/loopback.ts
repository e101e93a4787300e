export const isLoopback = (host: string) => /^(?:localhost|127(?:\.\d+){3}|::1|\[::1])$/i.test(host);
