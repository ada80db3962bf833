// Unpacks Parquet for read/columnar/by_hyparquet.py, which says what the bytes mean.
// hyparquet's own rows would make an object of every cell, and round decimals and times.
import { parquetMetadata } from "hyparquet";
import { parquetHeader } from "hyparquet/src/column.js";
import { decompressPage, readDataPage } from "hyparquet/src/datapage.js";
import { readRleBitPackedHybrid } from "hyparquet/src/encoding.js";
import { compressors } from "hyparquet-compressors";

/**
 * @typedef {import("hyparquet").DataReader} Reader
 * @typedef {import("hyparquet").SchemaElement} Element
 * @typedef {import("hyparquet").Encoding} Encoding
 * @typedef {{data: Uint8Array, starts: Int32Array, ends: Int32Array}} Pool
 * @typedef {(bytes: number) => void} Spend Throws past a limit.
 * @typedef {(packed: Uint8Array, size: number) => Uint8Array} Codec
 * @typedef {{crc32: (bytes: Uint8Array) => number, gunzip: Codec, unzstd: Codec}} Native
 */

const INT96_BYTES = 12;
const BYTES_AN_ITEM = 8;

/** @param {Uint8Array} file */
export function open(file) {
  const { schema, row_groups, key_value_metadata } = parquetMetadata(file, { geoparquet: false });
  const elements = schema.slice(1).filter((element) => !element.num_children);
  const chunks = row_groups.map(({ columns }) => columns.map(({ meta_data }) => sure(meta_data)));
  const footer = {
    schema,
    rows: row_groups.map((group) => group.num_rows),
    chunks: chunks.flat().map((chunk) => [chunk.total_uncompressed_size, chunk.num_values]),
    metadata: Object.fromEntries((key_value_metadata ?? []).map((one) => [one.key, one.value])),
  };
  return {
    footer: JSON.stringify(footer, (_, value) =>
      typeof value === "bigint" ? Number(value) : value,
    ),
    /**
     * The pages of one column that hold the first rows of a row group.
     * @param {number} group @param {number} leaf @param {number} rows
     * @param {number} definition @param {number} repetition The column's highest levels.
     * @param {Spend} spend @param {Native} native
     */
    read(group, leaf, rows, definition, repetition, spend, native) {
      const codecs = { ...compressors, GZIP: native.gunzip, ZSTD: native.unzstd };
      const chunk = chunks[group][leaf];
      const column = new Column(elements[leaf], definition, repetition, spend);
      const reader = readerOf(file);
      reader.offset = Number(chunk.dictionary_page_offset || chunk.data_page_offset);
      let [bytesLeft, valuesLeft] = [chunk.total_uncompressed_size, chunk.num_values].map(Number);
      // A row's list may go on in the next page.
      while (valuesLeft > 0 && column.rows < rows + repetition) {
        const header = parquetHeader(reader);
        const packed = file.subarray(reader.offset, reader.offset + header.compressed_page_size);
        const count = (header.data_page_header ?? header.data_page_header_v2)?.num_values ?? 0;
        reader.offset += packed.length;
        bytesLeft -= header.uncompressed_page_size;
        valuesLeft -= count;
        sure(header.uncompressed_page_size >= 0 && bytesLeft >= 0 && count >= 0 && valuesLeft >= 0);
        sure(header.crc === undefined || header.crc >>> 0 === native.crc32(packed));
        sure(repetition > 0 || column.rows + count <= row_groups[group].num_rows);
        column.add(header, packed, (bytes, size) =>
          decompressPage(bytes, size, chunk.codec, codecs),
        );
      }
      return column.joined();
    },
  };
}

class Column {
  rows = 0;
  /** @type {Uint8Array[]} */ #definitions = [];
  /** @type {Uint8Array[]} */ #repetitions = [];
  /** @type {Int32Array[]} For each value that is not null, its place in the pools. */ #codes = [];
  /** @type {Pool[]} The dictionary, if there is one, and the values of pages without. */ #pools =
    [];
  #pooled = 0;
  #dictionarySize = 0;

  /** @param {Element} element @param {number} definition @param {number} repetition @param {Spend} spend */
  constructor(element, definition, repetition, spend) {
    /** @type {Element} */
    this.element =
      element.type === "INT96"
        ? { ...element, type: "FIXED_LEN_BYTE_ARRAY", type_length: INT96_BYTES }
        : element;
    this.definition = definition;
    this.repetition = repetition;
    this.spend = spend;
  }

  /**
   * @param {import("hyparquet").PageHeader} header @param {Uint8Array} packed
   * @param {Codec} unpack
   */
  add(header, packed, unpack) {
    const { dictionary_page_header: dictionary, data_page_header_v2: second } = header;
    // The format's second version leaves the levels unpacked, and gives their sizes.
    const sizes = [second?.repetition_levels_byte_length, second?.definition_levels_byte_length];
    const bare = (sizes[0] ?? 0) + (sizes[1] ?? 0);
    const size = header.uncompressed_page_size - bare;
    const rest = packed.subarray(bare);
    const body = readerOf(size && second?.is_compressed !== false ? unpack(rest, size) : rest);
    if (dictionary) {
      sure(!this.#pools.length && dictionary.num_values <= 8 * size);
      this.#dictionarySize = dictionary.num_values;
      return this.#pool(this.#values(body, dictionary.num_values, "PLAIN"));
    }
    const { num_values, encoding } = sure(second ?? header.data_page_header);
    const levels = second ? readerOf(packed) : body;
    const [repetitions, definitions] = [this.repetition, this.definition].map((highest, place) => {
      const found = new Uint8Array(num_values);
      if (highest) readRleBitPackedHybrid(levels, 32 - Math.clz32(highest), found, sizes[place]);
      else levels.offset += sizes[place] ?? 0;
      return found;
    });
    this.#repetitions.push(repetitions);
    this.#definitions.push(definitions);
    const rows = countOf(repetitions, 0);
    this.rows += rows;
    this.spend(BYTES_AN_ITEM * (num_values - rows));
    this.#addValues(body, countOf(definitions, this.definition), encoding);
  }

  /** @param {Reader} body @param {number} count @param {Encoding} encoding */
  #addValues(body, count, encoding) {
    if (!count) return;
    const codes = new Int32Array(count);
    this.#codes.push(codes);
    // Runs go into typed arrays, which a damaged length cannot stretch.
    if (encoding.endsWith("_DICTIONARY")) {
      const width = body.view.getUint8(body.offset++);
      if (width) readRleBitPackedHybrid(body, width, codes, 0);
      for (let place = 0; place < count; place++) sure(codes[place] >>> 0 < this.#dictionarySize);
      return;
    }
    for (let place = 0; place < count; place++) codes[place] = this.#pooled + place;
    if (encoding === "RLE") {
      const booleans = new Uint8Array(count);
      readRleBitPackedHybrid(body, 1, booleans);
      return this.#pool(asPool(booleans));
    }
    if (encoding === "DELTA_BYTE_ARRAY") {
      // Each value may repeat the last, at no cost. How much of it comes first.
      const repeated = this.#decode(body, count, "DELTA_BINARY_PACKED", "INT32");
      this.spend(Array.from(repeated).reduce((sum, size) => sum + (size >>> 0), 0));
    }
    this.#pool(this.#values(body, count, encoding));
  }

  /** @param {Reader} body @param {number} count @param {Encoding} encoding */
  #values(body, count, encoding) {
    if (encoding === "PLAIN" && this.element.type === "BYTE_ARRAY") return textsIn(body, count);
    const values = this.#decode(body, count, encoding);
    return asPool(this.element.type === "BOOLEAN" ? Uint8Array.from(values) : values);
  }

  /** @param {Reader} body @param {number} count @param {Encoding} encoding */
  #decode({ view, offset }, count, encoding, type = this.element.type) {
    const bytes = new Uint8Array(view.buffer, view.byteOffset + offset, view.byteLength - offset);
    /** @type {any[]} As a page with no levels. */
    const [header, decoder] = [
      { num_values: count, encoding },
      { type, element: this.element, schemaPath: [] },
    ];
    return readDataPage(bytes, header, decoder).dataPage;
  }

  /** @param {Pool} pool */
  #pool(pool) {
    this.#pools.push(pool);
    this.#pooled += pool.starts.length;
  }

  joined() {
    let shift = 0;
    for (const { data, starts, ends } of this.#pools) {
      for (let place = 0; place < starts.length; place++) {
        starts[place] += shift;
        ends[place] += shift;
      }
      shift += data.length;
    }
    return {
      definitions: joined(this.#definitions),
      repetitions: joined(this.#repetitions),
      codes: joined(this.#codes),
      data: joined(this.#pools.map((pool) => pool.data)),
      starts: joined(this.#pools.map((pool) => pool.starts)),
      ends: joined(this.#pools.map((pool) => pool.ends)),
    };
  }
}

/**
 * Each follows its length. Left where they are, they take a fifth of the time that views do.
 * @param {Reader} body @param {number} count @returns {Pool}
 */
function textsIn({ view, offset }, count) {
  const [starts, ends] = [new Int32Array(count), new Int32Array(count)];
  for (let place = 0; place < count; place++) {
    starts[place] = offset + 4;
    offset += 4 + view.getUint32(offset, true);
    ends[place] = offset;
  }
  sure(offset <= view.byteLength);
  return { data: new Uint8Array(view.buffer, view.byteOffset, offset), starts, ends };
}

/** @param {import("hyparquet").DecodedArray} values Numbers, or the bytes of each. @returns {Pool} */
function asPool(values) {
  const [starts, ends] = [new Int32Array(values.length), new Int32Array(values.length)];
  const isBytes = Array.isArray(values);
  for (let place = 0, end = 0; place < values.length; place++) {
    starts[place] = end;
    end += isBytes ? values[place].length : values.BYTES_PER_ELEMENT;
    ends[place] = end;
  }
  return { data: joined(isBytes ? values : [values]), starts, ends };
}

/** @param {ArrayBufferView[]} parts */
function joined(parts) {
  const whole = new Uint8Array(parts.reduce((size, part) => size + part.byteLength, 0));
  let offset = 0;
  for (const part of parts) {
    const isBytes = part instanceof Uint8Array;
    whole.set(
      isBytes ? part : new Uint8Array(part.buffer, part.byteOffset, part.byteLength),
      offset,
    );
    offset += part.byteLength;
  }
  return whole;
}

/** @param {Uint8Array} levels @param {number} level */
function countOf(levels, level) {
  let count = 0;
  for (let place = 0; place < levels.length; place++) if (levels[place] === level) count++;
  return count;
}

/** @param {Uint8Array} bytes @returns {Reader} */
function readerOf(bytes) {
  return { view: new DataView(bytes.buffer, bytes.byteOffset, bytes.length), offset: 0 };
}

/** @template T @param {T} found @returns {NonNullable<T>} */
function sure(found) {
  if (!found) throw new Error("The file contradicts itself.");
  return found;
}
