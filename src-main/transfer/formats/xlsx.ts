import { constants, deflateRawSync } from 'node:zlib';
import { Zip, ZipPassThrough } from 'fflate';
import { CandorError } from '#shared/errors.ts';
import type { Column, Row } from '#shared/result.ts';
import { decodeRows, type RowBatch } from '../../providers/row-batch.ts';
import type { Encoder } from './format.ts';
import { columnLetters, headerCell, valueCell } from './xlsx-cells.ts';

const sheetLimits = { rows: 1_048_576, columns: 16_384, characters: 32_767 };
/** A zip file without the 64-bit extension, which fflate does not write. */
const zipBytes = 2 ** 32 - 2 ** 28;

const declaration = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n';
const schemas = 'http://schemas.openxmlformats.org';
const spreadsheet = `xmlns="${schemas}/spreadsheetml/2006/main"`;
const relationships = `${schemas}/officeDocument/2006/relationships`;
const mediaType = 'application/vnd.openxmlformats-officedocument.spreadsheetml';

const stylesPart = `<styleSheet ${spreadsheet}>
<numFmts count="2"><numFmt numFmtId="164" formatCode="yyyy\\-mm\\-dd"/><numFmt numFmtId="165" formatCode="yyyy\\-mm\\-dd\\ hh:mm:ss"/></numFmts>
<fonts count="2"><font><sz val="11"/><name val="Calibri"/></font><font><b/><sz val="11"/><name val="Calibri"/></font></fonts>
<fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>
<borders count="1"><border/></borders><cellStyleXfs count="1"><xf/></cellStyleXfs>
<cellXfs count="4"><xf/><xf fontId="1" applyFont="1"/><xf numFmtId="164" applyNumberFormat="1"/><xf numFmtId="165" applyNumberFormat="1"/></cellXfs>
<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>`;

/** Every part but the sheets. */
function frameParts(sheetCount: number): Record<string, string> {
  const each = (part: (n: number) => string) =>
    Array.from({ length: sheetCount }, (_, index) => part(index + 1)).join('');
  const links = (content: string) =>
    `<Relationships xmlns="${schemas}/package/2006/relationships">${content}</Relationships>`;
  const link = (id: string, type: string, target: string) =>
    `<Relationship Id="${id}" Type="${relationships}/${type}" Target="${target}"/>`;
  const typed = (part: string, type: string) =>
    `<Override PartName="/xl/${part}.xml" ContentType="${mediaType}.${type}+xml"/>`;
  return {
    '[Content_Types].xml': `<Types xmlns="${schemas}/package/2006/content-types"><Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>${typed('workbook', 'sheet.main')}${typed('styles', 'styles')}${each((n) => typed(`worksheets/sheet${n}`, 'worksheet'))}</Types>`,
    '_rels/.rels': links(link('book', 'officeDocument', 'xl/workbook.xml')),
    'xl/workbook.xml': `<workbook ${spreadsheet} xmlns:r="${relationships}"><sheets>${each((n) => `<sheet name="Sheet${n}" sheetId="${n}" r:id="sheet${n}"/>`)}</sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': links(
      link('styles', 'styles', 'styles.xml') + each((n) => link(`sheet${n}`, 'worksheet', `worksheets/sheet${n}.xml`)),
    ),
    'xl/styles.xml': stylesPart,
  };
}

/** Compresses with Node's zlib, which is several times as fast as fflate's own. Flushed blocks join into one stream. */
class DeflatedPart extends ZipPassThrough {
  override compression = 8;

  protected override process(chunk: Uint8Array, final: boolean): void {
    const finishFlush = final ? constants.Z_FINISH : constants.Z_SYNC_FLUSH;
    this.ondata(null, deflateRawSync(chunk, { level: 1, finishFlush }), final);
  }
}

function tooLarge(message: string): CandorError {
  return new CandorError('limit_exceeded', message, { hint: 'Export it as CSV, JSON or Parquet instead.' });
}

/** Writes a workbook as its rows arrive, holding none of them. A full sheet is continued on the next. */
export class Workbook implements Encoder {
  readonly head = '';
  readonly #columns: Column[];
  readonly #letters: string[];
  readonly #output: Uint8Array[] = [];
  readonly #zip = new Zip((_, chunk) => this.#output.push(chunk));
  readonly #sheetRows: number;
  #sheet?: DeflatedPart;
  #sheetCount = 0;
  #line = 0;
  #rowCount = 0;
  #written = 0;

  constructor(columns: Column[], sheetRows = sheetLimits.rows) {
    if (columns.length > sheetLimits.columns) throw tooLarge('The result has more columns than a sheet holds.');
    this.#columns = columns;
    this.#letters = columns.map((_, index) => columnLetters(index));
    this.#sheetRows = sheetRows;
  }

  rows(batch: RowBatch): Uint8Array {
    for (const rows = decodeRows(batch); rows.length > 0;) {
      if (!this.#sheet || this.#line === this.#sheetRows || this.#sheet.size > zipBytes - 2 ** 28)
        this.#openSheet(rows);
      const xml = rows.splice(0, this.#sheetRows - this.#line).map((row) => this.#row(row));
      this.#sheet!.push(Buffer.from(xml.join('')));
    }
    return this.#take();
  }

  tail(): Uint8Array {
    if (!this.#sheet) this.#openSheet([]);
    this.#closeSheet();
    for (const [name, xml] of Object.entries(frameParts(this.#sheetCount)))
      this.#addPart(name, xml).push(new Uint8Array(), true);
    this.#zip.end();
    return this.#take();
  }

  notes(): string[] {
    return this.#sheetCount > 1 ? [`The rows do not fit one sheet, so they run over ${this.#sheetCount}.`] : [];
  }

  #row(row: Row): string {
    const line = ++this.#line;
    this.#rowCount++;
    let xml = `<row r="${line}">`;
    for (const [index, cell] of row.entries()) {
      if (cell === null) continue;
      const column = this.#columns[index]!;
      if (cell.length > sheetLimits.characters) {
        throw tooLarge(
          `Row ${this.#rowCount} of ${column.name} is longer than the 32,767 characters that a cell holds.`,
        );
      }
      xml += `<c r="${this.#letters[index]}${line}" ${valueCell(cell, column)}</c>`;
    }
    return `${xml}</row>`;
  }

  /** Columns are fitted to the first rows, since a date in a narrow column shows as ####. */
  #openSheet(firstRows: Row[]): void {
    this.#closeSheet();
    const widths = this.#columns.map(({ name }, index) => {
      const longest = firstRows.reduce(
        (most, row) => Math.max(most, row[index]?.length ?? 0),
        Math.max(name.length, 10),
      );
      return `<col min="${index + 1}" max="${index + 1}" width="${Math.min(longest, 60) + 2}" customWidth="1"/>`;
    });
    const header = this.#columns.map(({ name }, index) => `<c r="${this.#letters[index]}1" ${headerCell(name)}</c>`);
    const frozen =
      '<sheetViews><sheetView workbookViewId="0"><pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>';
    const columns = widths.length > 0 ? `<cols>${widths.join('')}</cols>` : '';
    const opening = `<worksheet ${spreadsheet}>${frozen}${columns}<sheetData><row r="1">${header.join('')}</row>`;
    this.#sheet = this.#addPart(`xl/worksheets/sheet${++this.#sheetCount}.xml`, opening);
    this.#line = 1;
  }

  #closeSheet(): void {
    this.#sheet?.push(Buffer.from('</sheetData></worksheet>'), true);
  }

  #addPart(name: string, opening: string): DeflatedPart {
    const part = new DeflatedPart(name);
    this.#zip.add(part);
    part.push(Buffer.from(declaration + opening));
    return part;
  }

  #take(): Uint8Array {
    const bytes = Buffer.concat(this.#output.splice(0));
    if ((this.#written += bytes.length) > zipBytes)
      throw tooLarge('The workbook would be larger than a zip file holds.');
    return bytes;
  }
}
