-- In: a code block of JSON, [[TeX, is it displayed], ...]. Out: JSON, with each formula's
-- translation or false. As in MathJax, a macro holds from its definition onwards.
local DEFINITIONS = {
  "\\r?e?newcommand%*?%s*%b{}%s*%b[]%s*%b{}",
  "\\r?e?newcommand%*?%s*%b{}%s*%b{}",
  "\\r?e?newcommand%*?%s*\\%a+[%[%]%d%s]*%b{}",
  "\\DeclareMathOperator%*?%s*%b{}%s*%b{}",
  "\\def%s*\\%a+[#%d%s]*%b{}",
}
local macros = ""

local function translate(tex, displayed, target)
  for _, pattern in ipairs(DEFINITIONS) do
    tex = tex:gsub(pattern, function(definition)
      macros = macros .. definition:gsub("^\\newcommand", "\\renewcommand") .. "\n"
      return ""
    end)
  end
  if not tex:find("%S") then return "" end
  if macros ~= "" then
    pandoc.read(macros .. "\\[" .. tex .. "\\]", "latex"):walk({ Math = function(m) tex = m.text end })
  end
  local formula = pandoc.Pandoc(pandoc.Plain(pandoc.Math(displayed and "DisplayMath" or "InlineMath", tex)))
  local mathml = pandoc.write(formula, "html", { html_math_method = "mathml", wrap_text = "none" })
  if not mathml:find("<math") then return false end
  return target == "html" and mathml or pandoc.write(formula, "typst", { wrap_text = "none" }):gsub("%s+$", "")
end

function Pandoc(document)
  local results = pandoc.List()
  for _, formula in ipairs(pandoc.json.decode(document.blocks[1].text)) do
    local ok, code = pcall(translate, formula[1], formula[2], document.meta.to)
    results:insert(ok and code)
  end
  return pandoc.Pandoc(pandoc.RawBlock("plain", pandoc.json.encode(results)))
end
