# Cuts swift-api-digester's dump down to what a user's program can depend on.
def isOurs: .usr | test("^s:[0-9]+Roster");

([.. | objects | select(.isInternal) | {key: (.usr // empty), value: true}] | from_entries) as $hidden
| del(.. | objects | select(.isInternal or (.kind == "Conformance" and $hidden[.usr // ""])))
| del(.. | objects | .mangledName)
| .ABIRoot.children |= map(
    select(.kind != "Import")
    # Another module's type is listed for any extension of it, however private.
    | if .isExternal then
        .conformances |= map(select(isOurs)) | select(.children + .conformances | length > 0)
      else . end
  )
