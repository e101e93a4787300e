/** How far the inspection of a MongoDB database looks. */
export const sampling = { collections: 200, documents: 100, depth: 3, fields: 200 };
