// Firefox's own consent to what a model's endpoint is sent. The sidebar asks for it, as only a click may.

interface Gecko {
  data_collection_permissions: { optional: string[] };
}

export function dataForModel(): browser.permissions.Permissions {
  const gecko = browser.runtime.getManifest().browser_specific_settings?.gecko as unknown as Gecko;
  return { data_collection: gecko.data_collection_permissions.optional } as browser.permissions.Permissions;
}
