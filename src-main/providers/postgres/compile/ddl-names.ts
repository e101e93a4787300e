import type {
  AlterTableCmd,
  AlterTableStmt,
  Constraint,
  CreateStmt,
  IndexStmt,
  Node,
  RangeVar,
  TypeName,
} from 'libpg-query';
import { wordSet } from '#shared/sql/tokens.ts';
import { quoteIdentifier, quoteString } from '#shared/sql/quote.ts';
import { nameParts, walk } from '../syntax.ts';

/** The server resolves the names in DDL only when it runs it, so they are put into queries that it can compile. */
export interface DdlNames {
  queries: string[];
  /** Functions that must exist, each as the parts of its name. */
  functions: string[][];
  /** Columns that a new table's constraints name and that it does not define. */
  undefinedColumns: string[];
  /** False if the statement holds names that are not listed here. */
  complete: boolean;
}

const columnCommands = wordSet(`
  AT_ColumnDefault AT_DropNotNull AT_SetNotNull AT_DropColumn AT_AlterColumnType AT_SetStatistics AT_DropExpression
  AT_DropIdentity`);
const relationKinds = /^OBJECT_(TABLE|VIEW|MATVIEW|FOREIGN_TABLE)$/;
const droppedRelations = /^OBJECT_(TABLE|VIEW|MATVIEW|FOREIGN_TABLE|INDEX|SEQUENCE)$/;
const namesOnlyTables = /^(Truncate|Grant|Lock|Vacuum|Reindex|Cluster|RefreshMatView)Stmt$/;
const indexMethods = /^(btree|hash|gin|gist|spgist|brin)$/;
/** Fields that name something which is not looked up. */
const unlisted = /^(opclass|collation|collClause|CollateClause|exclusions|options|inhRelations|TableLikeClause)$/;

const dotted = (parts: (string | undefined)[]) =>
  parts
    .filter((part) => part !== undefined)
    .map(quoteIdentifier)
    .join('.');
const tableName = ({ schemaname, relname }: RangeVar = {}) => dotted([schemaname, relname]);

class Collector implements DdlNames {
  readonly queries: string[] = [];
  readonly functions: string[][] = [];
  readonly undefinedColumns: string[] = [];
  complete = true;

  columns(table: string, columns: string[]): void {
    this.queries.push(`SELECT ${columns.map(quoteIdentifier).join()} FROM ${table}`);
  }

  /** For what a query cannot read, such as an index. */
  relation(name: string): void {
    this.queries.push(`SELECT ${quoteString(name, 'postgres')}::regclass`);
  }

  /** The columns of a table that clauses name. A subquery has tables of its own, and is passed over. */
  clauses(table: RangeVar | undefined, tree: unknown): void {
    this.columns(tableName(table), this.definitions(tree));
  }

  /** Collects from expressions, column definitions and constraints, and gives the table's own columns that they name. */
  definitions(tree: unknown, ownTable?: string): string[] {
    const columns: string[] = [];
    walk(tree, {
      IndexElem: ({ name }) => {
        if (name) columns.push(name);
      },
      StatsElem: ({ name }) => {
        if (name) columns.push(name);
      },
      SubLink: () => (this.complete = false),
      ColumnRef: ({ fields }) => {
        const parts = nameParts(fields);
        if (parts.length === 1) columns.push(...parts.filter(Boolean));
        else this.complete = false;
      },
      FuncCall: ({ funcname, args }) => {
        const name = nameParts(funcname);
        this.functions.push(name);
        if (name.at(-1) === 'nextval' && args) this.complete = false;
      },
      Constraint: (constraint) => void columns.push(...this.#constraint(constraint, ownTable)),
      other: (field, value) => {
        if (unlisted.test(field)) this.complete = false;
        const type = 'typemod' in value ? nameParts((value as TypeName).names) : [];
        if (type.length > 0 && !/^(small|big)?serial[248]?$/.test(type.join()))
          this.queries.push(`SELECT NULL::${dotted(type)}`);
      },
    });
    return columns;
  }

  #constraint({ keys, including, fk_attrs, pktable, pk_attrs, indexname, indexspace }: Constraint, ownTable?: string) {
    if (indexname || indexspace) this.complete = false;
    const itself = pktable?.relname === ownTable;
    if (pktable && !itself) this.columns(tableName(pktable), nameParts(pk_attrs));
    return [keys, including, fk_attrs, itself ? pk_attrs : []].flatMap((names) => nameParts(names));
  }

  index({ relation, accessMethod = '', tableSpace, ...definitions }: IndexStmt): void {
    this.columns(tableName(relation), this.definitions(definitions));
    if (tableSpace || !indexMethods.test(accessMethod)) this.complete = false;
  }

  alter({ relation, cmds = [] }: AlterTableStmt): void {
    const commands = cmds.flatMap((node): AlterTableCmd | [] => ('AlterTableCmd' in node ? node.AlterTableCmd : []));
    const added = commands.flatMap(({ subtype, def }) =>
      subtype === 'AT_AddColumn' && def && 'ColumnDef' in def ? (def.ColumnDef.colname ?? []) : [],
    );
    this.columns(tableName(relation), []);
    const named = commands.flatMap(({ subtype = '', name, def, missing_ok }) => {
      if (!columnCommands.has(subtype) && subtype !== 'AT_AddColumn' && subtype !== 'AT_AddConstraint') {
        this.complete = false;
        return [];
      }
      return [...(name && !missing_ok ? [name] : []), ...this.definitions(def, relation?.relname)];
    });
    this.columns(
      tableName(relation),
      named.filter((name) => !added.includes(name)),
    );
  }

  create({ relation, tableElts = [], inhRelations = [] }: CreateStmt): void {
    const sources = inhRelations.flatMap((node) => ('RangeVar' in node ? node.RangeVar : []));
    const own = [relation?.relname, 'tableoid'];
    for (const node of tableElts) {
      if ('TableLikeClause' in node && node.TableLikeClause.relation) sources.push(node.TableLikeClause.relation);
      if ('ColumnDef' in node) own.push(node.ColumnDef.colname);
    }
    for (const source of sources) this.relation(tableName(source));
    const named = this.definitions(tableElts, relation?.relname).filter((name) => !own.includes(name));
    if (sources.length === 0) this.undefinedColumns.push(...named);
  }

  /** For statements of which only the tables and columns are looked up. */
  partly(node: Node): void {
    this.complete = false;
    if (namesOnlyTables.test(Object.keys(node).join())) {
      const columns: string[] = [];
      walk(node, { AccessPriv: ({ cols }) => void columns.push(...nameParts(cols)) });
      walk(node, {
        RangeVar: (table) => this.columns(tableName(table), columns),
        VacuumRelation: ({ relation, va_cols }) => this.columns(tableName(relation), nameParts(va_cols)),
        other: (field, value) => {
          if (field === 'relation') this.relation(tableName(value));
        },
      });
    } else if (
      'DropStmt' in node &&
      !node.DropStmt.missing_ok &&
      droppedRelations.test(node.DropStmt.removeType ?? '')
    ) {
      walk(node, { List: ({ items }) => this.relation(dotted(nameParts(items))) });
    } else if ('CreatePolicyStmt' in node || 'AlterPolicyStmt' in node) {
      const { table, qual, with_check } = 'CreatePolicyStmt' in node ? node.CreatePolicyStmt : node.AlterPolicyStmt;
      this.clauses(table, [qual, with_check]);
    } else if ('CreateTrigStmt' in node) {
      const { relation, columns, funcname, whenClause } = node.CreateTrigStmt;
      const named = nameParts(columns);
      walk(whenClause, {
        ColumnRef: ({ fields }) => void named.push(...nameParts(fields).slice(1, 2).filter(Boolean)),
      });
      this.columns(tableName(relation), named);
      this.functions.push(nameParts(funcname));
    } else if ('CreateStatsStmt' in node) {
      walk(node.CreateStatsStmt.relations, { RangeVar: (table) => this.clauses(table, node.CreateStatsStmt.exprs) });
    } else if ('CopyStmt' in node && node.CopyStmt.relation) {
      this.columns(tableName(node.CopyStmt.relation), nameParts(node.CopyStmt.attlist));
    } else if ('CreateStmt' in node) {
      this.create(node.CreateStmt);
    } else if ('CommentStmt' in node && node.CommentStmt.object && 'List' in node.CommentStmt.object) {
      const { objtype = '', object } = node.CommentStmt;
      const parts = nameParts(object.List.items);
      if (objtype === 'OBJECT_COLUMN' && parts.length > 1) this.columns(dotted(parts.slice(0, -1)), parts.slice(-1));
      else if (relationKinds.test(objtype)) this.columns(dotted(parts), []);
    }
  }
}

export function ddlNames(node: Node): DdlNames {
  const names = new Collector();
  if ('IndexStmt' in node) {
    names.index(node.IndexStmt);
  } else if (
    'AlterTableStmt' in node &&
    !node.AlterTableStmt.missing_ok &&
    relationKinds.test(node.AlterTableStmt.objtype ?? '')
  ) {
    names.alter(node.AlterTableStmt);
  } else if ('RenameStmt' in node && !node.RenameStmt.missing_ok && renamesInTable(node.RenameStmt)) {
    const { relation, subname } = node.RenameStmt;
    names.columns(tableName(relation), subname ? [subname] : []);
  } else {
    names.partly(node);
  }
  return names;
}

function renamesInTable({
  renameType = '',
  relationType = '',
}: {
  renameType?: string;
  relationType?: string;
}): boolean {
  return relationKinds.test(renameType === 'OBJECT_COLUMN' ? relationType : renameType);
}
