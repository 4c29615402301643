/** A random UUID. crypto.randomUUID would do, but a page served over plain HTTP doesn't get it. */
export function uuid(): string {
  const bytes = crypto.getRandomValues(new Uint8Array(16)).map((byte, i) => {
    if (i === 6) return (byte & 0x0f) | 0x40;
    if (i === 8) return (byte & 0x3f) | 0x80;
    return byte;
  });
  const hex = Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
  return hex.replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
}
