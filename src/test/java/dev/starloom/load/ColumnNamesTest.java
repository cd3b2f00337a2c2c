package dev.starloom.load;

import static org.assertj.core.api.Assertions.assertThat;

import dev.starloom.testing.OnEveryEngine;
import dev.starloom.testing.TestWarehouse;

class ColumnNamesTest {
  @OnEveryEngine
  void keywordsAndShortNamesAreOnlyNames(TestWarehouse warehouse) {
    warehouse.project(
        """
        sources:
          order: {file: o.csv, load: delta, key: [user], changed_at: valid_from, deleted_when: is_deleted, columns: {user: int, r: text, s: text, t: int, w: text, valid_from: timestamp, is_deleted: boolean}}
          o: {file: p.csv, key: [t], columns: {t: int, l: text}}
        dimensions:
          dim_d: {from: order, key: [user], lookups: {o: {by: [t], take: [l]}}, type2: [r, l], type3: [s], type6: [w], type0: [t]}
        facts:
          r: {kind: periodic, from: order, key: [s], time: valid_from, measures: {b: last(r), g: sum(t)}, references: {d: {dimension: dim_d, by: [user]}}}
        """);
    warehouse
        .file(
            "o.csv",
            "user,r,s,t,w,valid_from,is_deleted",
            "1,a,,1,x,2024-01-01,false",
            "1,c,,1,z,2024-03-01,false")
        .file("p.csv", "t,l", "1,L")
        .load("2024-04-01");
    warehouse
        .file(
            "o.csv",
            "user,r,s,t,w,valid_from,is_deleted",
            "1,b,q,1,y,2024-02-01,false",
            "1,d,,1,z,2024-03-05,false")
        .load("2024-04-02");

    assertThat(warehouse.rows("select b, d.r, previous_s from r f join dim_d d using (d_sk)"))
        .containsExactly("d,d,q");
  }

  @OnEveryEngine
  void aSourceMayHaveAColumnNamedLikeTheHashKey(TestWarehouse warehouse) {
    warehouse.project(
        """
        sources:
          c: {file: c.csv, load: delta, key: [cid], deleted_when: n = 'D', columns: {cid: int, c_hk: text, n: text}}
        vault:
          hubs:
            h_c: {key: [cid], from: [c]}
          satellites:
            s_c: {parent: h_c, from: c, attributes: [n]}
        """);
    warehouse.file("c.csv", "cid,c_hk,n", "1,abc,x").load("2024-01-01");
    warehouse.file("c.csv", "cid,c_hk,n", "1,abc,y").load("2024-01-02");

    assertThat(warehouse.rows("select n from s_c order by valid_from")).containsExactly("x", "y");
  }

  @OnEveryEngine
  void aSnapshotCanReferByAHashKey(TestWarehouse warehouse) {
    warehouse.project(
        """
        sources:
          o: {file: o.csv, load: full, key: [oid], columns: {oid: int, d: date, amt: int}}
        vault:
          hubs:
            h_o: {key: [oid], from: [o]}
          satellites:
            s_o: {parent: h_o, from: o, attributes: [d, amt]}
          views:
            o_now: {of: h_o}
        dimensions:
          dim_o: {from: o_now, key: [o_hk], type1: [amt]}
        facts:
          f: {kind: periodic, from: o_now, key: [oid], time: d, measures: {total: sum(amt)}, references: {o: {dimension: dim_o, by: [o_hk]}}}
        """);
    warehouse.file("o.csv", "oid,d,amt", "1,2024-01-01,5").load("2024-02-01");

    assertThat(warehouse.rows("select total, o_sk from f")).containsExactly("5,1");
  }
}
