"""Makes the test pictures, and expected.json: how Pillow, with libjpeg, libwebp and Little CMS, shows each.

Run it in this folder, with Pillow installed. Every picture has four quarters of one colour each.
"""

import io
import itertools
import json
import struct
import zlib

from PIL import Image, ImageCms, ImageOps

WIDTH, HEIGHT = 96, 64
COLOURS = [(200, 70, 50), (70, 170, 80), (50, 80, 200), (235, 225, 215)]
D50 = (0.9642, 1.0, 0.8249)


def quarters(mode: str, colours: list) -> Image.Image:
    image = Image.new(mode, (WIDTH, HEIGHT))
    for i, colour in enumerate(colours):
        x, y = i % 2 * WIDTH // 2, i // 2 * HEIGHT // 2
        image.paste(colour, (x, y, x + WIDTH // 2, y + HEIGHT // 2))
    return image


def fixed(*numbers: float) -> bytes:
    return b"".join(struct.pack(">i", round(n * 65536)) for n in numbers)


def profile(kind: bytes, space: bytes, connection: bytes, tags: dict[bytes, bytes]) -> bytes:
    tags = {b"wtpt": b"XYZ \0\0\0\0" + fixed(*D50), b"cprt": b"text\0\0\0\0A secret curve of a secret camera\0", **tags}
    table, data = struct.pack(">I", len(tags)), b""
    for name, content in tags.items():
        table += name + struct.pack(">II", 132 + 12 * len(tags) + len(data), len(content))
        data += content + b"\0" * (-len(content) % 4)
    header = struct.pack(">I4xI", 128 + len(table) + len(data), 0x02400000) + kind + space + connection + b"\0" * 12 + b"acsp"
    return (header.ljust(68, b"\0") + fixed(*D50)).ljust(128, b"\0") + table + data


def gamma(value: float) -> bytes:
    return b"curv\0\0\0\0" + struct.pack(">IH", 1, round(value * 256))


def rgb_profile(primaries: list, curve: bytes) -> bytes:
    tags = {c + b"XYZ": b"XYZ \0\0\0\0" + fixed(*xyz) for c, xyz in zip((b"r", b"g", b"b"), primaries)}
    return profile(b"mntr", b"RGB ", b"XYZ ", tags | {c + b"TRC": curve for c in (b"r", b"g", b"b")})


def press_profile() -> bytes:
    """Inks that are duller than a screen's colours, as real ones are."""
    table = b""
    for c, m, y, k in itertools.product((0, 0.5, 1), repeat=4):
        light = 100 * (1 - 0.42 * c) * (1 - 0.5 * m) * (1 - 0.1 * y) * (1 - k)
        a, b = (-35 * c + 70 * m - 5 * y) * (1 - k), (-48 * c - 5 * m + 85 * y) * (1 - k)
        table += struct.pack(">3H", round(light * 652.8), round((a + 128) * 256), round((b + 128) * 256))
    line = struct.pack(">2H", 0, 65535)
    lut = b"mft2\0\0\0\0\4\3\3\0" + fixed(1, 0, 0, 0, 1, 0, 0, 0, 1) + struct.pack(">2H", 2, 2) + line * 4 + table + line * 3
    return profile(b"prtr", b"CMYK", b"Lab ", {b"A2B0": lut})


def exif(orientation: int) -> bytes:
    tags = Image.Exif()
    tags.endian = "<>"[orientation % 2]
    tags[0x010F], tags[0x0112] = "secret camera", orientation
    tags[0x8825] = {1: "N", 2: (51.0, 28.0, 40.0), 0x12: "secret place"}  # GPS
    return tags.tobytes()


def interlaced_png_of_16_bits(image: Image.Image) -> bytes:
    """Pillow writes neither."""
    rows = b""
    for x0, y0, dx, dy in (0, 0, 8, 8), (4, 0, 8, 8), (0, 4, 4, 8), (2, 0, 4, 4), (0, 2, 2, 4), (1, 0, 2, 2), (0, 1, 1, 2):
        for y in range(y0, HEIGHT, dy):
            rows += b"\0" + bytes(level for x in range(x0, WIDTH, dx) for level in image.getpixel((x, y)) for _ in "hl")
    chunks = b"IHDR" + struct.pack(">IIBBBBB", WIDTH, HEIGHT, 16, 6, 0, 0, 1), b"IDAT" + zlib.compress(rows), b"IEND"
    return b"\x89PNG\r\n\x1a\n" + b"".join(struct.pack(">I", len(c) - 4) + c + struct.pack(">I", zlib.crc32(c)) for c in chunks)


def shown(name: str) -> dict:
    image = Image.open(name)
    embedded, image = image.info.get("icc_profile"), ImageOps.exif_transpose(image)
    if embedded:
        mode = "RGBA" if image.mode == "RGBA" else "RGB"
        image = ImageCms.profileToProfile(image, io.BytesIO(embedded), ImageCms.createProfile("sRGB"), outputMode=mode)
    image, (w, h) = image.convert("RGBA"), image.size
    return {"width": w, "height": h, "quarters": [image.getpixel((w * x // 4, h * y // 4)) for y in (1, 3) for x in (1, 3)]}


srgb_curve = b"para\0\0\0\0\0\3\0\0" + fixed(2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045)
p3 = rgb_profile([(0.5151, 0.2412, -0.0011), (0.2920, 0.6922, 0.0419), (0.1571, 0.0666, 0.7841)], srgb_curve)
adobe = rgb_profile([(0.6097, 0.3111, 0.0195), (0.2053, 0.6257, 0.0609), (0.1492, 0.0632, 0.7446)], gamma(2.2))
plain, other = quarters("RGB", COLOURS), quarters("RGB", COLOURS[::-1])
clear = quarters("RGBA", [c + (alpha,) for c, alpha in zip(COLOURS, (255, 128, 0, 255))])
inks = quarters("CMYK", [(180, 40, 20, 0), (20, 200, 40, 0), (10, 30, 200, 20), (60, 60, 60, 128)])
inset = quarters("RGBA", [(0, 0, 0, 0)] * 3 + [COLOURS[0] + (255,)])
moving = {"save_all": True, "append_images": [other], "duration": 100}

pictures = {
    **{f"orientation-{n}.jpg": (plain, {"exif": exif(n), "comment": "secret comment"}) for n in range(1, 9)},
    "orientation-6.png": (plain, {"exif": exif(6)}),
    "orientation-7.webp": (plain, {"exif": exif(7), "xmp": b"<secret/>"}),
    "progressive.jpg": (plain, {"progressive": True, "subsampling": 0}),
    "rgb.jpg": (plain, {"keep_rgb": True}),
    "grey.jpg": (plain.convert("L"), {}),
    "grey-gamma.jpg": (plain.convert("L"), {"icc_profile": profile(b"mntr", b"GRAY", b"XYZ ", {b"kTRC": gamma(1.8)})}),
    "cmyk.jpg": (inks, {}),
    "cmyk-profile.jpg": (inks, {"icc_profile": press_profile()}),
    "display-p3.jpg": (plain, {"icc_profile": p3, "exif": exif(6)}),
    "display-p3.png": (clear, {"icc_profile": p3}),
    "display-p3.webp": (plain, {"icc_profile": p3}),
    "adobe-rgb.jpg": (plain, {"icc_profile": adobe}),
    "transparent.png": (clear, {}),
    "palette.png": (clear.quantize(), {}),
    "animated.png": (plain, moving),
    "lossy.webp": (plain, {}),
    "lossless.webp": (clear, {"lossless": True}),
    "transparent.webp": (clear, {}),
    "animated.webp": (plain, moving),
    "animated-inset.webp": (inset, {**moving, "lossless": True}),
    "animated-transparent.webp": (clear, moving),
    "animated.gif": (plain, moving),
    "transparent.gif": (inset, {}),
}
for name, (image, options) in pictures.items():
    image.save(name, quality=95, **options)
with open("interlaced-16-bit.png", "wb") as file:
    file.write(interlaced_png_of_16_bits(clear))
with open("expected.json", "w") as file:
    lines = [f" {json.dumps(name)}: {json.dumps(shown(name))}" for name in [*pictures, "interlaced-16-bit.png"]]
    file.write("{\n" + ",\n".join(lines) + "\n}\n")
