find_library(UMBER_CMARK_ARCHIVE libcmark-gfm.a REQUIRED)
find_library(UMBER_CMARK_EXTENSIONS_ARCHIVE libcmark-gfm-extensions.a REQUIRED)

umber_library(umber_doc umber_compiler)
target_link_libraries(umber_doc PRIVATE umber_ide umber_stdlib "${UMBER_CMARK_EXTENSIONS_ARCHIVE}" "${UMBER_CMARK_ARCHIVE}")
file(GLOB assets CONFIGURE_DEPENDS assets/*)
umber_embed(umber_doc umber_doc_assets ${assets})
