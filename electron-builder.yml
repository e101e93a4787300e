appId: app.candor.studio
productName: Candor
directories:
  buildResources: resources
  output: release
# The drivers ship Node-API binaries, which load in Electron as they are.
npmRebuild: false
publish: null

files:
  - dist/main
  - dist/renderer
  - '!node_modules/better-sqlite3/{build,deps,src}'
  - '!node_modules/better-sqlite3/prebuilds/!(${platform}-${arch}.node)'
asarUnpack:
  - node_modules/@duckdb/node-bindings-*/**
  - '**/*.node'

electronFuses:
  runAsNode: false
  enableNodeOptionsEnvironmentVariable: false
  enableNodeCliInspectArguments: false
  enableEmbeddedAsarIntegrityValidation: true
  onlyLoadAppFromAsar: true
  grantFileProtocolExtraPrivileges: false

fileAssociations:
  - { ext: sqlite, name: SQLite database, mimeType: application/vnd.sqlite3 }
  - { ext: sqlite3, name: SQLite database, mimeType: application/vnd.sqlite3 }
  - { ext: duckdb, name: DuckDB database, mimeType: application/x-duckdb }
  - { ext: parquet, name: Parquet file, mimeType: application/vnd.apache.parquet, role: Viewer }
  - { ext: sql, name: SQL script, mimeType: application/sql }

linux:
  target: dir
  category: Development
mac:
  target: dmg
  category: public.app-category.developer-tools
win:
  target: nsis
