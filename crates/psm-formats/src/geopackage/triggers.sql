-- They keep the index of a layer true when a GIS edits it. The standard gives their names and what each must do.
CREATE TRIGGER rtree_$layer_geom_insert AFTER INSERT ON $layer
    WHEN (NEW.geom NOT NULL AND NOT ST_IsEmpty(NEW.geom))
    BEGIN
        INSERT OR REPLACE INTO rtree_$layer_geom
            VALUES (NEW.fid, ST_MinX(NEW.geom), ST_MaxX(NEW.geom), ST_MinY(NEW.geom), ST_MaxY(NEW.geom));
    END;
CREATE TRIGGER rtree_$layer_geom_update1 AFTER UPDATE OF geom ON $layer
    WHEN OLD.fid = NEW.fid AND (NEW.geom NOT NULL AND NOT ST_IsEmpty(NEW.geom))
    BEGIN
        INSERT OR REPLACE INTO rtree_$layer_geom
            VALUES (NEW.fid, ST_MinX(NEW.geom), ST_MaxX(NEW.geom), ST_MinY(NEW.geom), ST_MaxY(NEW.geom));
    END;
CREATE TRIGGER rtree_$layer_geom_update2 AFTER UPDATE OF geom ON $layer
    WHEN OLD.fid = NEW.fid AND NOT (NEW.geom NOT NULL AND NOT ST_IsEmpty(NEW.geom))
    BEGIN DELETE FROM rtree_$layer_geom WHERE id = OLD.fid; END;
CREATE TRIGGER rtree_$layer_geom_update3 AFTER UPDATE ON $layer
    WHEN OLD.fid != NEW.fid AND (NEW.geom NOT NULL AND NOT ST_IsEmpty(NEW.geom))
    BEGIN DELETE FROM rtree_$layer_geom WHERE id = OLD.fid;
        INSERT OR REPLACE INTO rtree_$layer_geom
            VALUES (NEW.fid, ST_MinX(NEW.geom), ST_MaxX(NEW.geom), ST_MinY(NEW.geom), ST_MaxY(NEW.geom));
    END;
CREATE TRIGGER rtree_$layer_geom_update4 AFTER UPDATE ON $layer
    WHEN OLD.fid != NEW.fid AND NOT (NEW.geom NOT NULL AND NOT ST_IsEmpty(NEW.geom))
    BEGIN DELETE FROM rtree_$layer_geom WHERE id IN (OLD.fid, NEW.fid); END;
CREATE TRIGGER rtree_$layer_geom_delete AFTER DELETE ON $layer
    WHEN OLD.geom NOT NULL
    BEGIN DELETE FROM rtree_$layer_geom WHERE id = OLD.fid; END;
