-- Formulas and pictures arrive as spans that already carry their Typst code.
function Span(span)
  if span.attributes.typst then return pandoc.RawInline("typst", span.attributes.typst) end
  if span.classes:includes("gap") then
    return { pandoc.RawInline("typst", "#gap["), pandoc.Span(span.content), pandoc.RawInline("typst", "];") }
  end
  return span.content
end

-- A line that is all bold, such as a solution's title, stays on the page of what follows it.
function Para(para)
  if #para.content ~= 1 or para.content[1].t ~= "Strong" then return nil end
  return { pandoc.RawBlock("typst", "#block(sticky: true)["), para, pandoc.RawBlock("typst", "]") }
end

function Div(div)
  if not div.classes:includes("front") then return div.content end
  return pandoc.Blocks({ pandoc.RawBlock("typst", "#front[") }) .. div.content .. { pandoc.RawBlock("typst", "]") }
end

-- Typst fits the columns to their contents, and aligns each as its last cell is aligned.
function Table(tbl)
  local rows = #tbl.bodies > 0 and tbl.bodies[1].body or {}
  for i, spec in ipairs(tbl.colspecs) do
    local cell = #rows > 0 and rows[#rows].cells[i]
    tbl.colspecs[i] = { cell and cell.alignment == "AlignRight" and "AlignRight" or "AlignLeft" }
  end
  tbl.identifier = ""
  return tbl
end
