// A form can't send a folder with its paths, so the chosen one is zipped here, without packing.
import { complain } from "../web/forms.js";

const LARGEST = 100 * 2 ** 20;
const TAKEN = /\.(md|markdown|jpe?g|png|webp|gif)$/i;
const picker = document.getElementById("whole-folder");
const { file: target } = picker.form.elements;

const CRC = Uint32Array.from({ length: 256 }, (_, byte) => {
  for (let bit = 0; bit < 8; bit++) byte = byte & 1 ? 0xedb88320 ^ (byte >>> 1) : byte >>> 1;
  return byte;
});
const checksum = (bytes) => ~bytes.reduce((sum, byte) => CRC[(sum ^ byte) & 255] ^ (sum >>> 8), -1);

// Little-endian numbers, each given with its width in bytes.
const numbers = (...fields) => Uint8Array.from(fields.flatMap(([width, value]) => Array.from({ length: width }, (_, at) => (at < 4 ? value >>> (8 * at) : 0))));

async function zipped(files) {
  const parts = [], index = [];
  let offset = 0;
  for (const file of files) {
    const name = new TextEncoder().encode(file.webkitRelativePath);
    // Any other file goes by name alone, for the report to list.
    const data = new Uint8Array(TAKEN.test(file.name) ? await file.arrayBuffer() : 0);
    const head = numbers([2, 20], [2, 0x800], [4, 0], [2, 33], [4, checksum(data)], [4, data.length], [4, data.length], [2, name.length], [2, 0]);
    parts.push(numbers([4, 0x04034b50]), head, name, data);
    index.push(numbers([4, 0x02014b50], [2, 20]), head, numbers([10, 0], [4, offset]), name);
    offset += 30 + name.length + data.length;
  }
  const end = numbers([4, 0x06054b50], [4, 0], [2, files.length], [2, files.length], [4, new Blob(index).size], [4, offset], [2, 0]);
  return new File([...parts, ...index, end], `${files[0].webkitRelativePath.split("/")[0]}.zip`);
}

picker.addEventListener("change", async () => {
  const files = [...picker.files].filter((each) => !/\/\./.test(each.webkitRelativePath));
  const size = files.reduce((sum, each) => sum + (TAKEN.test(each.name) ? each.size : 0), 0);
  target.value = "";
  if (!files.length) return complain("There is no file in that folder.");
  if (size > LARGEST || files.length > 10_000) return complain("A folder has at most 10,000 files, and 100 MB of notes and pictures. Choose a part of it.");
  const chosen = new DataTransfer();
  chosen.items.add(await zipped(files));
  target.files = chosen.files;
});
