export const STYLE = `
:root {
  color-scheme: light dark;
  --page: #f5f6f8; --card: #fff; --text: #1c2330; --faint: #5d6778; --line: #e0e4ea; --accent: #2457c5;
  --denial: #c9302c; --warning: #b26a00; --audit: #2a6fc9; --change: #7a4fc4; --exception: #1f7f5c; --difference: #5d6778;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #11151c; --card: #1a202a; --text: #e4e8ef; --faint: #9aa5b6; --line: #2c3542; --accent: #7fa9ff;
    --denial: #ff7a72; --warning: #eab04d; --audit: #6cadf7; --change: #b799f5; --exception: #57c79b; --difference: #9aa5b6;
  }
}
.denial { --tone: var(--denial) } .warning { --tone: var(--warning) } .audit { --tone: var(--audit) }
.change { --tone: var(--change) } .exception { --tone: var(--exception) } .difference { --tone: var(--difference) }
* { box-sizing: border-box }
[hidden], .scripted .off, html:not(.scripted) form { display: none !important }
@media (scripting: enabled) { html:not(.scripted) .off { display: none } }
body { max-width: 90rem; margin: 0 auto; padding: 1.5rem; background: var(--page); color: var(--text); font: 14px/1.45 system-ui, sans-serif }
main { display: grid; grid-template-columns: minmax(0, 1fr); gap: 1rem }
h1 { margin: 0; font-size: 1.4rem }
h2 { margin: 0 0 .5rem; font-size: .9rem }
header p { margin: .1rem 0 1rem; color: var(--faint) }
button, input, select { font: inherit; color: inherit }
button { cursor: pointer }
:focus-visible { outline: 2px solid var(--accent); outline-offset: -1px }
.card { min-width: 0; padding: 1rem; border: 1px solid var(--line); border-radius: 8px; background: var(--card) }
.empty { margin: 0; padding: 2rem; color: var(--faint); text-align: center }

.tiles { display: flex; flex-wrap: wrap; gap: 1rem }
.tile { flex: 1 1 8rem; max-width: 20rem; padding: .6rem 1rem; border-left: 5px solid var(--tone); color: var(--faint); text-align: left; text-transform: capitalize }
.tile b { display: block; color: var(--tone); font-size: 1.7rem; line-height: 1.2 }
.tile:hover, .tile[aria-pressed=true] { border-color: var(--tone) }
.tile[aria-pressed=true] { background: color-mix(in srgb, var(--tone) 10%, var(--card)) }

.charts { display: grid; grid-template-columns: minmax(0, 7fr) minmax(0, 4.5fr) minmax(0, 3.5fr); gap: 1rem }
.chart { display: flex; flex-direction: column; max-height: 13.2rem; margin: 0 -.4rem; overflow-y: auto }
.chart button { display: grid; flex: none; grid-template-columns: minmax(0, 1fr) 26% 3rem; align-items: center; gap: .6rem; padding: .15rem .4rem; border: 0; border-radius: 4px; background: none; text-align: left }
.chart[data-facet=severity] button { grid-template-columns: 4rem 1fr 3rem }
.chart button:hover { background: var(--page) }
.chart [aria-pressed=true], .chart [aria-pressed=true]:hover { background: color-mix(in srgb, var(--accent) 16%, var(--card)) }
.chart span { overflow: hidden; text-overflow: ellipsis; white-space: nowrap }
.chart b { font-variant-numeric: tabular-nums; font-weight: 500; text-align: right }
.bar { display: flex; height: .65rem; border-radius: 2px }
.bar i { background: var(--tone); print-color-adjust: exact }
.bar .warning { background: #eab04d }

form { position: sticky; top: 0; display: flex; flex-wrap: wrap; gap: .5rem; margin-top: -.6rem; padding: .6rem 0; background: var(--card) }
form > *, #more { height: 2.1rem; padding: 0 .6rem; border: 1px solid var(--line); border-radius: 6px; background: var(--card) }
form input { flex: 1 1 16rem }
form select { max-width: 11rem }
form .set { border-color: var(--accent); color: var(--accent) }
#more { display: block; margin: 1rem auto 0 }

table { width: 100%; border-collapse: collapse; table-layout: fixed }
th { color: var(--faint); font-weight: 500; text-align: left }
th:nth-child(1) { width: 6.4rem } th:nth-child(2) { width: 5.2rem } th:nth-child(3) { width: 24% } th:nth-child(4) { width: 21% }
th, td { padding: .45rem .75rem .45rem 0; border-bottom: 1px solid var(--line); vertical-align: top; overflow-wrap: anywhere }
small { display: block; color: var(--faint); font-weight: 400 }
.badge { padding: .1rem .5rem; border-radius: 1rem; background: color-mix(in srgb, var(--tone) 13%, var(--card)); color: var(--tone); font-size: .8rem; font-weight: 600; white-space: nowrap }
.severity { color: var(--faint) }
[data-severity=critical], [data-severity=high] { color: var(--text); font-weight: 600 }
.message { white-space: pre-wrap }

@media (max-width: 56rem) {
  body { padding: .75rem }
  .charts { grid-template-columns: minmax(0, 1fr) }
  form { position: static }
  thead { display: none }
  tr { display: flex; flex-wrap: wrap; gap: .15rem .6rem; padding: .6rem 0; border-bottom: 1px solid var(--line) }
  td { padding: 0; border: 0 }
  td:nth-child(n+3) { width: 100% }
  td:nth-child(3) { font-weight: 600 }
}
@media print { form, #more { display: none } .chart { max-height: none } tr { break-inside: avoid } }
`;
