-- One layer with its spatial index. psm fills in each word that starts with a dollar sign.
CREATE TABLE $layer (
    fid INTEGER PRIMARY KEY AUTOINCREMENT NOT NULL,
    geom $geometry,
    label TEXT, kind TEXT, path TEXT, base REAL, height REAL, volume REAL $attributes
);
CREATE VIRTUAL TABLE rtree_$layer_geom USING rtree(id, minx, maxx, miny, maxy);
-- No output has the time at which it was made.
INSERT INTO gpkg_contents (table_name, data_type, identifier, last_change, srs_id)
    VALUES ('$layer', 'features', '$layer', '1970-01-01T00:00:00.000Z', $system);
INSERT INTO gpkg_geometry_columns VALUES ('$layer', 'geom', '$geometry', $system, 0, 0);
INSERT INTO gpkg_extensions
    VALUES ('$layer', 'geom', 'gpkg_rtree_index', 'http://www.geopackage.org/spec120/#extension_rtree', 'write-only');
