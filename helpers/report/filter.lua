-- pandas' HTML tables become real tables: labels on the left, figures on the right.
function RawBlock(raw)
  if raw.format ~= "html" or not raw.text:find("<table") then return nil end
  return pandoc.read(raw.text, "html").blocks:walk({
    Table = function(tbl)
      for i, spec in ipairs(tbl.colspecs) do
        spec[1] = i == 1 and pandoc.AlignLeft or pandoc.AlignRight
      end
      return pandoc.Div(tbl, { class = "table" })
    end,
  })
end

-- A question's heading, such as "B1. ...", gets the anchor that the first page links to.
function Header(header)
  header.identifier = pandoc.utils.stringify(header):match("^(%u%d+)%. ") or header.identifier
  return header
end
