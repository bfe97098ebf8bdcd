-- pandas' HTML tables become real tables: labels on the left, figures on the right.
local function parse(raw)
  if raw.format ~= "html" or not raw.text:find("<table") then return nil end
  return pandoc.read(raw.text, "html").blocks:walk({
    Table = function(tbl)
      for i, spec in ipairs(tbl.colspecs) do
        spec[1] = i == 1 and pandoc.AlignLeft or pandoc.AlignRight
      end
      return tbl
    end,
  })
end

-- On a narrow screen a table scrolls inside this wrapper, and the page does not.
local function wrap(tbl)
  for _, spec in ipairs(tbl.colspecs) do
    if spec[1] == pandoc.AlignDefault then spec[1] = pandoc.AlignLeft end
  end
  return FORMAT == "html" and pandoc.Div(tbl, { class = "table" }) or tbl
end

-- A question's heading, such as "B1. ...", gets the anchor that the first page links to.
local function anchor(header)
  header.identifier = pandoc.utils.stringify(header):match("^(%u%d+)%. ") or header.identifier
  return header
end

return { { RawBlock = parse }, { Table = wrap, Header = anchor } }
